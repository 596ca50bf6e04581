import { setTimeout as sleep } from 'node:timers/promises';
import { Injectable } from '@nestjs/common';
import type { Audit } from '@morrow/catalog';
import { Database, type Tx } from '@morrow/database';
import { Bus } from '@morrow/messaging';
import { awaitBacklog } from '@morrow/service';
import { Decider } from '../deciding/decider.service.js';
import type { Erasure } from './erasure.schema.js';
import { addErasure, digestOf, findErasure } from './erasures.store.js';

const CATCH_UP_MS = 5000;
/** Most erasures take a few seconds, and their callers need not ask again. */
const PATIENCE_MS = 10_000;
const LOOK_AGAIN_MS = 100;

@Injectable()
export class SubjectDeletion {
  constructor(
    private readonly database: Database,
    private readonly bus: Bus,
    private readonly decider: Decider,
  ) {}

  async delete(workspace: string, subject: string): Promise<void> {
    await this.remove(workspace, subject);
    await awaitBacklog(this.bus, 'commands', workspace, CATCH_UP_MS);
  }

  async erase(workspace: string, subject: string, audit: Audit): Promise<Erasure | undefined> {
    // Until they are cancelled its runs may set attributes and raise events, which the second removal then covers.
    await this.delete(workspace, subject);
    const through = this.database.nowAtMost();
    await this.remove(workspace, subject, async (tx) => {
      await addErasure(tx, workspace, subject, through);
      await audit.record(tx, { target: `sha256:${digestOf(subject)}` });
    });
    for (const giveUpAt = performance.now() + PATIENCE_MS; ; await sleep(LOOK_AGAIN_MS)) {
      const erasure = await findErasure(this.database, workspace, subject);
      if (erasure?.status !== 'erasing' || performance.now() > giveUpAt) return erasure;
    }
  }

  private async remove(workspace: string, subject: string, besides?: (tx: Tx) => Promise<void>): Promise<void> {
    // Events that were accepted earlier must not bring the subject or its runs back afterwards.
    await awaitBacklog(this.bus, 'triggers', workspace, CATCH_UP_MS);
    await this.database.transaction(async (tx) => {
      await this.decider.apply(tx, [{ kind: 'removeSubject', workspace, subject }]);
      this.bus.send(tx, 'commands', [{ kind: 'cancel-runs', workspace, of: { subject }, at: this.database.now() }]);
      await besides?.(tx);
    });
  }
}
