import { hash } from 'node:crypto';

const BODY_BYTES = 200;

/** The one job of every system: POST this body at `at`. The id tells the receiver all that it needs. */
export function jobOf(trial, n, dueAt) {
  const job = { id: `${trial}:${n}:${dueAt}`, at: new Date(dueAt).toISOString(), note: '' };
  job.note = 'The quick brown fox jumps over the lazy dog. '
    .repeat(4)
    .slice(0, BODY_BYTES - JSON.stringify(job).length);
  return job;
}

/** A journey reads one of these as it falls due. */
export const CUSTOMERS = 5000;
export const customerOf = ({ id }) => `customer-${Number(id.split(':')[1]) % CUSTOMERS}`;
export const emailOf = (customer) => `${customer}@example.com`;

/** As scattered as the ids that producers make. */
export const keyOf = ({ id }) => hash('md5', id);
