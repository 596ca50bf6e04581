import { useMemo, useState } from 'react';
import { flatten, outlineOf, type Step } from './outline.js';
import { readYaml, rewrite } from './source.js';
import { differInLength } from './value.js';

const MOST_UNDOS = 200;
const TYPING_PAUSE_MS = 1000;

/** The text is the draft. The canvas and the forms read it and rewrite it, so they and the YAML tab cannot disagree. */
export interface Draft {
  source: string;
  /** Why the text is not YAML, if it is not. */
  fault?: string;
  value: unknown;
  outline: Step[];
  steps: Step[];
  /** Changes when the draft is replaced from outside the forms, which then forget their half-typed text. */
  epoch: number;
  /** Keystrokes in quick succession are undone together. */
  type: (source: string) => void;
  fillIn: (value: unknown) => void;
  restructure: (value: unknown) => void;
  replace: (source: string) => void;
  undo?: () => void;
  redo?: () => void;
}

interface Text {
  source: string;
  value: unknown;
}

interface State {
  history: string[];
  at: number;
  typedAt: number;
  epoch: number;
  /**
   * The draft before the forms' latest edits, which are all made to it. So a key that is emptied and filled in again, or
   * an option that is switched back, has its place, its style and its comments.
   */
  origin?: Text;
}

export function useDraft(initial: string): Draft {
  const [state, setState] = useState<State>({ history: [initial], at: 0, typedAt: 0, epoch: 0 });
  const source = state.history[state.at] ?? initial;
  const read = useMemo(() => {
    const reading = readYaml(source);
    const value = reading.ok ? reading.value : undefined;
    const outline = outlineOf(value);
    return { value, outline, steps: flatten(outline), fault: reading.ok ? undefined : reading.message };
  }, [source]);

  function record(next: string, isTyped: boolean, origin?: Text): void {
    const now = Date.now();
    setState(({ history, at, typedAt, epoch }) => {
      const kept = history.slice(0, isTyped && now - typedAt < TYPING_PAUSE_MS ? at : at + 1).slice(-MOST_UNDOS);
      return {
        history: [...kept, next],
        at: kept.length,
        typedAt: isTyped ? now : 0,
        epoch: epoch + (isTyped ? 0 : 1),
        origin,
      };
    });
  }

  function fillIn(value: unknown): void {
    const present = { source, value: read.value };
    // The items of a list can be told apart only one change at a time.
    const isResized = differInLength(read.value, value);
    const from = isResized ? present : (state.origin ?? present);
    record(rewrite(from.source, from.value, value), true, isResized ? undefined : from);
  }

  const travel = (at: number): (() => void) | undefined =>
    at in state.history
      ? () => setState({ history: state.history, at, typedAt: 0, epoch: state.epoch + 1 })
      : undefined;

  return {
    ...read,
    source,
    epoch: state.epoch,
    type: (text) => record(text, true),
    fillIn,
    restructure: (value) => record(rewrite(source, read.value, value), false),
    replace: (text) => record(text, false),
    undo: travel(state.at - 1),
    redo: travel(state.at + 1),
  };
}
