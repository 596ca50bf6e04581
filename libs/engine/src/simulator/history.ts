import {
  byPosition,
  LIMITS,
  RUN_STATUSES,
  STEP_STATUSES,
  type LogEntry,
  type RunRecord,
  type StepRecord,
} from '@morrow/contracts';
import { parseJson, stringifyJson } from '@morrow/json';
import { formatInstant, type Instant } from '@morrow/time';
import { actionOf } from '@morrow/workflow';
import { z } from 'zod';
import { UnacceptableInput } from '../start/triggers.js';
import { Repairs } from './repairs.js';

const MAX_REQUEST_CHARACTERS = 32 * 1024 * 1024;
/** A step takes a few decisions. This also stops what takes no step at all, such as dropped ticks. */
const MAX_DECISIONS = 5 * LIMITS.simulationSteps;

const instant = z.iso.datetime();
const notes = z.array(z.object({ code: z.string(), message: z.string() }));

export const simulationSchema = z
  .object({
    actions: z.array(
      z.object({
        at: instant,
        workflow: z.string(),
        step: z.string(),
        index: z.int().optional(),
        run: z.string(),
        subject: z.string().optional(),
        attempt: z.int(),
        kind: z.string(),
        request: z.unknown(),
        status: z.int().optional().describe('The scripted answer'),
      }),
    ),
    runs: z.array(
      z.object({
        id: z.string(),
        workflow: z.string(),
        version: z.int(),
        status: z.enum(RUN_STATUSES),
        subject: z.string().optional(),
        startedAt: instant,
        endedAt: instant.nullable(),
        notes,
        steps: z.array(
          z.object({
            id: z.string(),
            index: z.int().optional(),
            parent: z.string().optional(),
            sentence: z.string(),
            status: z.enum(STEP_STATUSES),
            dueAt: instant.optional(),
            startedAt: instant.optional().describe('When its body began, after its wait and its lock'),
            endedAt: instant.optional(),
            explanation: z.array(z.string()).optional(),
            notes,
          }),
        ),
      }),
    ),
    differences: z.array(z.string()).optional().describe('How the result differs from `expect`'),
  })
  .meta({ id: 'Simulation' });

export type Simulation = z.infer<typeof simulationSchema>;

const optionalInstant = (at: Instant | undefined): string | undefined => (at === undefined ? at : formatInstant(at));

/** The simulator's stand-in for the log service. */
export class History {
  readonly repairs = new Repairs();
  private readonly runs = new Map<string, { run: RunRecord; steps: Map<string, StepRecord> }>();
  private readonly actions: Simulation['actions'] = [];
  /** The size of the requests that it holds. */
  private characters = 0;
  private steps = 0;
  private decisions = 0;

  /** Takes what one decision has logged. */
  write(entries: readonly LogEntry[]): void {
    for (const entry of entries) {
      this.add(entry);
      this.repairs.add(entry);
    }
    if (++this.decisions > MAX_DECISIONS || this.steps > LIMITS.simulationSteps) {
      throw new UnacceptableInput(`A simulation may have ${LIMITS.simulationSteps} steps at most. Try an earlier end.`);
    }
    if (this.characters > MAX_REQUEST_CHARACTERS) {
      throw new UnacceptableInput(
        `A simulation's requests may come to ${MAX_REQUEST_CHARACTERS / 2 ** 20} MiB at most.`,
      );
    }
  }

  private add({ run, steps, attempts }: LogEntry): void {
    const known = this.runs.get(run.id)?.steps ?? new Map<string, StepRecord>();
    this.runs.set(run.id, { run, steps: known });
    this.steps -= known.size;
    for (const step of steps) known.set(step.key, step);
    this.steps += known.size;
    for (const { step: key, number, action, beganAt, outcome } of attempts) {
      const [step = '', ...indexes] = key.split('.');
      const request = stringifyJson(actionOf(action.request.kind).simulated(action.request));
      this.characters += request.length;
      this.actions.push({
        at: formatInstant(beganAt),
        workflow: run.workflow,
        step,
        index: indexes.map(Number).at(-1),
        run: run.id,
        subject: run.subject,
        attempt: number,
        kind: action.request.kind,
        request: parseJson(request),
        status: outcome.kind === 'answered' ? outcome.status : undefined,
      });
    }
  }

  result(): Simulation {
    const oldestFirst = [...this.runs.values()].sort((a, b) => a.run.startedAt - b.run.startedAt);
    const runs = oldestFirst.map(({ run, steps }) => ({
      id: run.id,
      workflow: run.workflow,
      version: run.version,
      status: run.status,
      subject: run.subject,
      startedAt: formatInstant(run.startedAt),
      endedAt: optionalInstant(run.endedAt) ?? null,
      notes: run.notes,
      steps: [...steps.values()].sort(byPosition).map((step) => ({
        id: step.id,
        index: step.indexes.at(-1),
        parent: step.parent,
        sentence: step.sentence,
        status: step.status,
        dueAt: optionalInstant(step.dueAt),
        startedAt: optionalInstant(step.startedAt),
        endedAt: optionalInstant(step.endedAt),
        explanation: step.explanation,
        notes: step.notes,
      })),
    }));
    return { actions: this.actions, runs };
  }
}
