import { Badge, Button, Group, ThemeIcon } from '@mantine/core';
import { COLLECT_STEP } from '@morrow/workflow/language';
import { ArrowDown, CalendarSync, Play } from 'lucide-react';
import { use, type MouseEvent, type ReactNode } from 'react';
import { href } from '../../api/address.js';
import { flatten, ownerOf, type Step } from '../draft/outline.js';
import { stepClauses, stepSentence, triggerClauses, triggerSentence } from '../draft/sentence.js';
import { valueAt } from '../draft/value.js';
import { useEditor, type Editor } from '../editor.context.js';
import { useOccurrences } from '../forms/occurrences.js';
import { focusForm, isFormComplete, showForm } from '../forms/open-form.js';
import { KINDS, type Look } from '../step-kinds.js';
import { CanvasContext } from './canvas.context.js';
import type { Heights } from './layout.js';
import { StepControls } from './step-controls.js';

interface Lines {
  sentence: string;
  clauses: string[];
  problem?: string;
}

const problemOf = ({ problems, draft }: Editor, key: string): string | undefined =>
  problems.find(({ path }) => ownerOf(path, draft.steps) === key)?.message;

function linesOf(editor: Editor, step: Step, isMarker: boolean): Lines {
  const problem = isMarker ? undefined : problemOf(editor, step.key);
  return { sentence: stepSentence(step), clauses: isMarker ? [] : stepClauses(step), problem };
}

function triggerLines(editor: Editor, schedule?: string): Lines {
  const { value } = editor.draft;
  return {
    sentence: triggerSentence(value, schedule),
    clauses: triggerClauses(value),
    problem: problemOf(editor, 'trigger'),
  };
}

/** A narrower card has its controls in a row of their own, and large enough for a finger. */
const COMPACT_BELOW = 420;
const CONTROLS_ROW = 40;

const ruler = document.createElement('canvas').getContext('2d');
if (ruler) ruler.font = "500 14px 'Inter Variable', system-ui";

/** Cards are laid out before they are drawn. A wrapped row loses about a tenth to its ragged end. */
function rowsOf(sentence: string, cardWidth: number): number {
  const rows = (ruler?.measureText(sentence).width ?? 0) / (cardWidth - 32);
  return rows <= 1 ? 1 : Math.min(3, Math.ceil(rows + 0.15));
}

const heightOf = ({ sentence, clauses, problem }: Lines, cardWidth: number): number =>
  54 + 20 * rowsOf(sentence, cardWidth) + 19 * (clauses.length + (problem ? 1 : 0));

export const heightsOf = (editor: Editor, cardWidth: number): Heights => ({
  trigger: heightOf(triggerLines(editor), cardWidth),
  of: (step, isMarker) =>
    heightOf(linesOf(editor, step, isMarker), cardWidth) + (cardWidth < COMPACT_BELOW ? CONTROLS_ROW : 0),
});

interface CardProps extends Lines, Look {
  formKey: string;
  id?: string;
  isMarker?: boolean;
  isOff?: boolean;
  children?: ReactNode;
}

function Card({ formKey, id, isMarker, isOff, children, ...shown }: CardProps): ReactNode {
  const { title, icon: Icon, color, sentence, clauses, problem } = shown;
  const { selected, select } = useEditor();
  const { view, cardWidth } = use(CanvasContext);
  const isSelected = selected === formKey && !isMarker;

  function open({ detail: clicks }: MouseEvent): void {
    if (!isFormComplete()) return;
    if (isMarker) return view?.(formKey);
    select(formKey);
    if (clicks === 0) focusForm();
    else showForm();
  }

  return (
    <div
      className="card nopan"
      role="group"
      aria-label={id === undefined ? title : `${isMarker ? 'Marker of' : 'Step'} ${id}`}
      data-selected={isSelected || undefined}
      data-marker={isMarker || undefined}
      data-compact={(id !== undefined && cardWidth < COMPACT_BELOW) || undefined}
      data-off={isOff || undefined}
      data-invalid={problem ? true : undefined}
    >
      <button type="button" className="card-main" aria-current={isSelected} onClick={open}>
        <span className="card-head">
          <ThemeIcon component="span" variant="light" color={isOff ? 'gray' : color} size={24} radius="sm">
            <Icon size={14} />
          </ThemeIcon>
          <span className="card-id">{id ?? title}</span>
        </span>
        <span className="card-sentence" title={sentence} style={{ WebkitLineClamp: rowsOf(sentence, cardWidth) }}>
          {sentence}
        </span>
        {clauses.map((clause) => (
          <span key={clause} className="card-clause" title={clause}>
            {clause}
          </span>
        ))}
        {problem && (
          <span className="card-clause card-problem" title={problem}>
            {problem}
          </span>
        )}
      </button>
      <Group className="card-controls" gap={6} wrap="nowrap">
        {children}
      </Group>
    </div>
  );
}

function Waiting({ step, word = 'waiting' }: { step: string; word?: string }): ReactNode {
  const { name } = useEditor();
  const { waits } = use(CanvasContext);
  const count = waits?.steps?.find((counted) => counted.step === step)?.count;
  if (count === undefined) return null;
  return (
    <Badge component="a" className="card-waiting" href={href(['waits'], { workflow: name, step })}>
      {count.toLocaleString()}
      {waits?.partial && '+'} {word}
    </Badge>
  );
}

export function TriggerCard(): ReactNode {
  const editor = useEditor();
  const schedule = valueAt(editor.draft.value, ['trigger', 'schedule']);
  const description = useOccurrences(schedule).data?.description;
  const icon = schedule === undefined ? Play : CalendarSync;
  return (
    <Card formKey="trigger" title="Trigger" icon={icon} color="green" {...triggerLines(editor, description)}>
      <Waiting step={COLLECT_STEP} word="collecting" />
    </Card>
  );
}

export function StepCard({ step, isMarker }: { step: Step; isMarker: boolean }): ReactNode {
  const editor = useEditor();
  const { pauses, view } = use(CanvasContext);
  const { id, key, kind } = step;
  const isOff = editor.saved?.disabledSteps.includes(id);
  const size = flatten(step.children).length;
  return (
    <Card formKey={key} id={id} isMarker={isMarker} isOff={isOff} {...KINDS[kind]} {...linesOf(editor, step, isMarker)}>
      {isOff && <Badge color="gray">Off</Badge>}
      {!isMarker && pauses.some((pause) => pause.step === id && pause.status === 'paused') && (
        <Badge color="orange">Paused</Badge>
      )}
      <Waiting step={id} />
      {isMarker && (
        <Button
          variant="default"
          size="compact-xs"
          aria-label={`View ${id}`}
          title={`${size === 1 ? 'Its step is' : `Its ${size} steps are`} under Delayed actions`}
          rightSection={<ArrowDown size={12} />}
          onClick={() => isFormComplete() && view?.(key)}
        >
          View
        </Button>
      )}
      <StepControls step={step} isMarker={isMarker} />
    </Card>
  );
}
