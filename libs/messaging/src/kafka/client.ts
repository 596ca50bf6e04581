import net from 'node:net';
import tls from 'node:tls';
import kafkajs, { type ISocketFactory, type Kafka, type SASLOptions } from 'kafkajs';
import { type ClientCredentials, type MskIam, tokenProvider } from './oauth.js';
import { patchKafkajs } from './patches/index.js';

export interface KafkaOptions {
  brokers: readonly string[];
  /** Begins the name of every topic and consumer group. */
  prefix: string;
  /** For the topics that Morrow creates. At most this many replicas of a service share a topic's work. */
  partitions?: number;
  /** Likewise. By default 3, or as many brokers as there are. */
  replicas?: number;
  /** `true` trusts the system's authorities. */
  ssl?: boolean | tls.ConnectionOptions;
  sasl?:
    | { mechanism: 'plain' | 'scram-sha-256' | 'scram-sha-512'; username: string; password: string }
    | ClientCredentials
    | MskIam;
}

/** kafkajs leaves Nagle's algorithm on, which can hold a request back for 40 ms. */
const openSocket: ISocketFactory = ({ host, port, ssl, onConnect }) => {
  const socket = ssl
    ? tls.connect({ host, port, ...(net.isIP(host) ? {} : { servername: host }), ...ssl }, onConnect)
    : net.connect({ host, port }, onConnect);
  return socket.setNoDelay(true).setKeepAlive(true, 30_000);
};

/** A copy, because kafkajs writes its credentials' closure into the object that it is given. */
const loginOf = (sasl: NonNullable<KafkaOptions['sasl']>): SASLOptions =>
  'password' in sasl ? { ...sasl } : { mechanism: 'oauthbearer', oauthBearerProvider: tokenProvider(sasl) };

/** It gives up quickly and logs nothing: its callers retry, and report what they could not do. */
export function createKafka({ brokers, prefix, ssl, sasl }: KafkaOptions): Kafka {
  patchKafkajs();
  // Every new client begins at the front of this list, so the broker that answered last goes there.
  let seeds = [...brokers];
  const heardFrom = (address: string): void => {
    if (seeds.includes(address)) seeds = [address, ...seeds.filter((other) => other !== address)];
  };
  return new kafkajs.Kafka({
    clientId: prefix,
    brokers: () => seeds,
    ssl,
    sasl: sasl && loginOf(sasl),
    socketFactory: (options) => openSocket(options).once('data', () => heardFrom(`${options.host}:${options.port}`)),
    connectionTimeout: 5000,
    requestTimeout: 40_000,
    retry: { retries: Math.max(2, brokers.length - 1), initialRetryTime: 50, maxRetryTime: 500 },
    logLevel: kafkajs.logLevel.NOTHING,
  });
}
