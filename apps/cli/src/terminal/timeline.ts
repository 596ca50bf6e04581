import type { Attempt, RunDetail, RunStepDetail } from '@morrow/client';
import { aligned, type Cell } from './print.js';

const INDENT = '  ';

function outcomeOf({ request, answer }: Attempt): string {
  switch (answer.kind) {
    case 'answered':
      return `answered ${answer.status}`;
    case 'error':
      return `${answer.message} (${answer.code})`;
    case 'withheld':
      return `not begun (${answer.code})`;
    case 'rendered':
      return 'rendered, not sent';
    case 'done':
      return request.kind === 'log' ? request.text : 'done';
  }
}

function detailsOf({ dueAt, latenessMs, wait, status, explanation = [], notes, attempts }: RunStepDetail): string[] {
  const late = latenessMs === undefined ? '' : `, ended ${latenessMs} ms late`;
  return [
    ...(dueAt ? [`Due ${dueAt}${late}`] : []),
    ...explanation,
    ...(wait && status === 'delayed' ? [`Wait ${wait}`] : []),
    ...attempts.map((attempt) => `Attempt ${attempt.number} at ${attempt.beganAt}: ${outcomeOf(attempt)}`),
    ...notes.map(({ code, message }) => `${message} (${code})`),
  ];
}

/** A run for people: its facts, then each step under its block, with when it began and what became of it. */
export function timelineOf(run: RunDetail): string {
  const facts: Cell[][] = [
    ['Run', run.id],
    ['Workflow', `${run.workflow}${run.version ? `, version ${run.version}` : ''}${run.test ? ', a test' : ''}`],
    ['Status', run.status],
    ['Event', `${run.eventType} ${run.eventId}`],
    ['Subject', run.subject],
    ['Started', run.startedAt],
    ['Ended', run.endedAt],
    ...run.notes.map(({ code, message }) => ['Note', `${message} (${code})`]),
  ];
  const indents = new Map<string | undefined, string>([[undefined, '']]);
  const rows = run.steps.flatMap((step) => {
    const indent = indents.get(step.parent) ?? '';
    indents.set(step.id, indent + INDENT);
    const name = `${indent}${step.id}${(step.indexes ?? []).map((index) => `[${index}]`).join('')}`;
    return [
      [step.startedAt ?? step.endedAt, name, step.status, step.sentence],
      ...detailsOf(step).map((detail) => ['', '', '', INDENT + detail]),
    ];
  });
  return `${aligned(facts)}\n${aligned([['BEGAN', 'STEP', 'STATUS', 'WHAT'], ...rows])}`;
}
