const KIB = 1024;

export const LIMITS = {
  eventBytes: 256 * KIB,
  eventDepth: 32,
  eventsPerRequest: 1000,
  /** An event's id, source, type and subject, and every other key that is indexed. */
  keyLength: 256,
  requestBytes: 5 * KIB * KIB,
  subjectBytes: 256 * KIB,
  workflowBytes: 256 * KIB,
  workflowSteps: 200,
  loopItems: 10_000,
  /** The items of all the loops of one run, nested ones included. */
  runItems: 100_000,
  /** The events of one collection, as JSON. With this, all of them fit in one request. */
  collectedBytes: 960 * KIB,
  renderedBytes: KIB * KIB,
  responseBytes: 64 * KIB,
  simulationSteps: 100_000,
  emitDepth: 20,
} as const;
