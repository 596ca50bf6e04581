import { TransientError } from '@morrow/database';

/** Too much is waiting already. Nothing was taken. */
export class Overloaded extends TransientError {
  override readonly name = 'Overloaded';
}

/** Kafka or Postgres did not confirm in time. The messages may have been stored all the same. */
export class Unavailable extends TransientError {
  override readonly name = 'Unavailable';
}

/** The message cannot be sent as it is, however often it is tried. */
export class Rejected extends Error {
  override readonly name = 'Rejected';
}

/** A batch comes to more than one transaction may hold, and is to be split. Never thrown for one input alone. */
export class TooMuchWork extends Error {
  override readonly name = 'TooMuchWork';

  /** `fitted`: about how many of its inputs had room. */
  constructor(readonly fitted: number) {
    super('A batch is too much work for one transaction.');
  }
}

export class Unreplayable extends Error {
  override readonly name = 'Unreplayable';
}

export const reasonOf = (error: unknown): string => (error instanceof Error ? error.message : String(error));
