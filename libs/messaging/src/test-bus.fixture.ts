import type { Messages, Topic } from '@morrow/contracts';
import type { Database, Tx } from '@morrow/database';
import { LocalBus } from './local/local.bus.js';
import type { Handler } from './messages/batch.js';
import type { EncodedChunk } from './messages/chunk.js';

/** The real in-process bus, which also remembers what was sent. For the unit tests of services. */
export class TestBus extends LocalBus {
  /** What the bus logged, such as the error behind a dead letter. */
  logged: object[] = [];
  private readonly record = new Map<Topic, unknown[]>();

  static override async open(options: Database | { database: Database }): Promise<TestBus> {
    const log = (fields: object, message: string) => void bus.logged.push({ ...fields, message });
    const database = 'database' in options ? options.database : options;
    const bus: TestBus = new TestBus({ database, logger: { warn: log, error: log } });
    return bus.start();
  }

  /** Subscribes every `@Consumes` method of the controllers. */
  attach(...controllers: object[]): void {
    for (const controller of controllers) {
      const prototype = Object.getPrototypeOf(controller);
      for (const { value: method } of Object.values(Object.getOwnPropertyDescriptors(prototype))) {
        const [channel] = (typeof method === 'function' && Reflect.getMetadata('microservices:pattern', method)) || [];
        if (!channel) continue;
        this.subscribe(channel, method.bind(controller), Reflect.getMetadata('microservices:pattern_extras', method));
      }
    }
  }

  /** Calls a handler once, in a transaction, and lets its error through. */
  deliver<M>(handler: Handler<M>, messages: readonly M[]): Promise<void> {
    return this.database.transaction((tx) => handler({ messages, tx, again() {}, restWhile() {} }), { keyed: true });
  }

  /** Resolves when the attached handlers have nothing left, including what they sent each other. */
  async settled(): Promise<void> {
    const busy = () => Object.values(this.outbox.lanes).filter((lane) => lane.sink && !lane.isIdle());
    while (busy().length > 0) await Promise.all(busy().map((lane) => lane.passed()));
  }

  /** Everything committed to the topic so far, as another process would decode it. */
  sent<T extends Topic>(topic: T): Messages[T][] {
    return JSON.parse(JSON.stringify(this.record.get(topic) ?? []));
  }

  /** The same as `sent`, and forgets it. */
  take<T extends Topic>(topic: T): Messages[T][] {
    const messages = this.sent(topic);
    this.record.delete(topic);
    return messages;
  }

  override send<T extends Topic>(tx: Tx, topic: T, messages: readonly Messages[T][]): void {
    super.send(tx, topic, messages);
    const copy = [...messages];
    tx.afterCommit(() => this.remember(topic, copy));
  }

  protected override async store(topic: Topic, chunks: EncodedChunk[], deadlineMs: number): Promise<void> {
    await super.store(topic, chunks, deadlineMs);
    for (const { messages } of chunks) this.remember(topic, messages);
  }

  private remember(topic: Topic, messages: readonly unknown[]): void {
    this.record.set(topic, (this.record.get(topic) ?? []).concat(messages));
  }
}
