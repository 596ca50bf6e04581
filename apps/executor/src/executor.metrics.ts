import type { Outcome } from '@morrow/contracts';
import { Metrics } from '@morrow/service';
import { Injectable } from '@nestjs/common';
import { Counter, Histogram } from 'prom-client';

function labelOf(outcome: Outcome): string {
  if (outcome.kind === 'answered') return `${Math.floor(outcome.status / 100)}xx`;
  return outcome.kind === 'error' || outcome.kind === 'withheld' ? outcome.code : outcome.kind;
}

@Injectable()
export class ExecutorMetrics {
  private readonly attempts: Counter<'outcome'>;
  private readonly rehearsals: Counter<'outcome'>;
  private readonly lateness: Histogram;

  constructor(metrics: Metrics) {
    this.attempts = new Counter({
      name: 'morrow_attempts_total',
      help: 'Attempts recorded, by outcome: the class of the HTTP status, done, or the code of the error or refusal.',
      labelNames: ['outcome'],
      registers: [metrics],
    });
    this.rehearsals = new Counter({
      name: 'morrow_rehearsals_total',
      help: 'Attempts that were worked out ahead, by outcome: taken at their instant, or left to the timer.',
      labelNames: ['outcome'],
      registers: [metrics],
    });
    this.lateness = new Histogram({
      name: 'morrow_attempt_lateness_seconds',
      help: 'How long after it became due an attempt began, waits for a throttle or a busy endpoint included.',
      buckets: [0.005, 0.01, 0.02, 0.05, 0.1, 0.25, 0.5, 1, 2.5, 10, 60, 600],
      registers: [metrics],
    });
  }

  began(latenessMs: number): void {
    this.lateness.observe(Math.max(0, latenessMs) / 1000);
  }

  rehearsed(taken: number, left: number): void {
    this.rehearsals.inc({ outcome: 'taken' }, taken);
    this.rehearsals.inc({ outcome: 'left' }, left);
  }

  recorded(outcomes: readonly Outcome[]): void {
    const counts = new Map<string, number>();
    for (const label of outcomes.map(labelOf)) counts.set(label, (counts.get(label) ?? 0) + 1);
    for (const [outcome, count] of counts) this.attempts.inc({ outcome }, count);
  }
}
