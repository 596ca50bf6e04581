import { Injectable, type OnApplicationBootstrap } from '@nestjs/common';
import { Database } from '@morrow/database';
import { Loops } from '@morrow/service';
import { fileSegment, lastPositions } from './segments.store.js';

const EVERY_MS = 5000;

/** Keeps searches of the event log short. They are right without it. Every replica runs this. */
@Injectable()
export class FilingService implements OnApplicationBootstrap {
  /** By workspace, its last position when there was too little to file. */
  private readonly lookedAt = new Map<string, number>();

  constructor(
    private readonly database: Database,
    private readonly loops: Loops,
  ) {}

  onApplicationBootstrap(): void {
    this.loops.start('event-filing', () => this.runOnce());
  }

  private async runOnce(): Promise<number> {
    let sleepMs = EVERY_MS;
    for (const { workspace, position } of await lastPositions(this.database)) {
      if (this.lookedAt.get(workspace) === position) continue;
      if (await fileSegment(this.database, workspace)) sleepMs = 0;
      else this.lookedAt.set(workspace, position);
    }
    return sleepMs;
  }
}
