import { Controller } from '@nestjs/common';
import type { Attempt } from '@morrow/contracts';
import { Consumes, type Batch } from '@morrow/messaging';
import { Admission } from './admission.js';

@Controller()
export class ActionsController {
  constructor(private readonly admission: Admission) {}

  @Consumes('actions')
  admit({ tx, messages }: Batch<Attempt>): Promise<void> {
    return this.admission.admit(tx, messages);
  }
}
