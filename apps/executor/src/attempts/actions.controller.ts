import { Catalog } from '@morrow/catalog';
import type { Attempt, Rehearsed } from '@morrow/contracts';
import { type Batch, Consumes } from '@morrow/messaging';
import { Controller } from '@nestjs/common';
import { Admission } from './admission.js';
import { Standby } from './standby.js';

@Controller()
export class ActionsController {
  constructor(
    private readonly catalog: Catalog,
    private readonly admission: Admission,
    private readonly standby: Standby,
  ) {}

  @Consumes('actions')
  async admit({ tx, messages }: Batch<Attempt | Rehearsed>): Promise<void> {
    const [due, rehearsed]: [Attempt[], Rehearsed[]] = [[], []];
    for (const message of messages) {
      if ('pass' in message) rehearsed.push(message);
      else due.push(message);
    }
    this.standby.offer(tx, rehearsed);
    if (due.length > 0) await this.admission.admit(tx, due, await this.catalog.read(tx));
  }
}
