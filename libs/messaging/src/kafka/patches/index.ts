import { codeOf } from '../admin.js';
import { decodeFetch } from './fetch.decoder.js';
import { internal } from './internals.js';
import { dropSilentConnections } from './silent-connections.js';

let patched = false;

/**
 * kafkajs has had no release since 2.2.4, which is pinned, so Morrow mends it through its private files, and only here.
 * Each patch has a test that fails if it stops taking hold: see patches.cluster.spec.ts.
 */
export function patchKafkajs(): void {
  if (patched) return;
  patched = true;
  stopIdleTimer();
  askOnlyForNamedTopics();
  keepRefusals();
  moveOnFromClosedConnections();
  stopLateFetchers();
  dropSilentConnections();
  internal<{ decode: unknown }>('protocol/requests/fetch/v11/response').decode = decodeFetch;
}

interface RequestQueue {
  pending: unknown[];
  scheduleCheckPendingRequests: (this: RequestQueue) => void;
}

/** With nothing pending, every connection would still wake the process each millisecond. */
function stopIdleTimer(): void {
  const { prototype } = internal<{ prototype: RequestQueue }>('network/requestQueue');
  const schedule = prototype.scheduleCheckPendingRequests;
  prototype.scheduleCheckPendingRequests = function () {
    if (this.pending.length > 0) schedule.call(this);
  };
}

type MetadataCall = (asked: { topics: string[] }) => { request: { encode(): Promise<{ buffer: Buffer }> } };

/**
 * kafkajs sends an empty list of topics as null, which means all of them, and then fails the whole answer for one partition
 * that has no leader. With this an empty list means none, so `listTopics` finds nothing.
 */
function askOnlyForNamedTopics(): void {
  const metadata = internal<{ protocol: (of: object) => MetadataCall }>('protocol/requests/metadata');
  const { protocol } = metadata;
  metadata.protocol = (version) => (asked) => {
    const call = protocol(version)(asked);
    if (asked.topics.length > 0) return call;
    const encode = async (): Promise<{ buffer: Buffer }> => {
      const encoder = await call.request.encode();
      // The request begins with the length of its list.
      encoder.buffer.writeInt32BE(0);
      return encoder;
    };
    return { ...call, request: { ...call.request, encode } };
  };
}

interface BrokerPool {
  withBroker: (this: BrokerPool, ask: (broker: unknown) => Promise<unknown>) => Promise<unknown>;
}

/** When every broker has refused a question, kafkajs drops their reason, so a missing right looks like an outage. */
function keepRefusals(): void {
  const { prototype } = internal<{ prototype: BrokerPool }>('cluster/brokerPool');
  const { withBroker } = prototype;
  prototype.withBroker = async function (ask) {
    let refusal: Error | undefined;
    const answer = await withBroker.call(this, (broker) =>
      ask(broker).catch((error: Error) => {
        if (codeOf(error).endsWith('_AUTHORIZATION_FAILED')) refusal = error;
        throw error;
      }),
    );
    if (answer === null && refusal) throw refusal;
    return answer;
  };
}

interface Broker {
  connect: (this: Broker) => Promise<void>;
}

/**
 * A proxy before a lost broker takes each connection and closes it. kafkajs tries the next broker of its list only after an
 * error of this name, and so would never get past that one.
 */
function moveOnFromClosedConnections(): void {
  const { prototype } = internal<{ prototype: Broker }>('broker');
  const { connect } = prototype;
  prototype.connect = function () {
    return connect.call(this).catch((error: Error) => {
      if (error.name === 'KafkaJSConnectionClosedError') error.name = 'KafkaJSConnectionError';
      throw error;
    });
  };
}

interface Runner {
  running: boolean;
  fetchManager: { stop(): Promise<void> };
  fetch: (this: Runner, nodeId: string) => Promise<unknown[]>;
}

/**
 * When the brokers change, kafkajs makes new fetchers, even for a consumer that has just stopped. Their fetches then resolve
 * at once, in a loop that lets nothing else in the process run again.
 */
function stopLateFetchers(): void {
  const { prototype } = internal<{ prototype: Runner }>('consumer/runner');
  const { fetch } = prototype;
  prototype.fetch = function (nodeId) {
    if (!this.running) void this.fetchManager.stop();
    return fetch.call(this, nodeId);
  };
}
