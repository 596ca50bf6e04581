let firstPressed: Element | undefined;
let repeating = false;

/** Whether what is being handled is the second click of a double click. */
export const isRepeatedClick = (): boolean => repeating;

const controlAt = (target: EventTarget | null): Element | undefined =>
  target instanceof Element ? (target.closest('button, a, summary, .mantine-Overlay-root') ?? undefined) : undefined;

/**
 * A first click may open or close a dialog, and so put another control under the pointer. The second click of a double
 * click was never meant for that one, nor is an Enter that is held down meant for whatever gets the focus next.
 */
export function ignoreStrayGestures(): void {
  function onClick(event: MouseEvent): void {
    const control = controlAt(event.target);
    repeating = event.detail > 1;
    setTimeout(() => (repeating = false));
    if (!repeating) firstPressed = control;
    else if (control && control !== firstPressed) {
      event.preventDefault();
      event.stopPropagation();
    }
  }
  function onKey(event: KeyboardEvent): void {
    const isControl = event.target instanceof Element && event.target.matches('button, a, input');
    if (event.repeat && event.key === 'Enter' && isControl) event.preventDefault();
  }
  addEventListener('click', onClick, { capture: true });
  addEventListener('keydown', onKey, { capture: true });
}
