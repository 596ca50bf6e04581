import net from 'node:net';
import tls from 'node:tls';
import kafkajs, { type ISocketFactory, type Kafka, type SASLOptions } from 'kafkajs';
import { repairKafkajs } from './repairs.js';

export interface KafkaOptions {
  brokers: readonly string[];
  /** Begins the name of every topic and consumer group. */
  prefix: string;
  /** For the topics that Morrow creates. At most this many replicas of a service share a topic's work. */
  partitions?: number;
  /** `true` trusts the system's authorities. */
  ssl?: boolean | tls.ConnectionOptions;
  sasl?: { mechanism: 'plain' | 'scram-sha-256' | 'scram-sha-512'; username: string; password: string };
}

/** kafkajs leaves Nagle's algorithm on, which can hold a request back for 40 ms. */
const socketFactory: ISocketFactory = ({ host, port, ssl, onConnect }) => {
  const socket = ssl
    ? tls.connect({ host, port, ...(net.isIP(host) ? {} : { servername: host }), ...ssl }, onConnect)
    : net.connect({ host, port }, onConnect);
  return socket.setNoDelay(true).setKeepAlive(true, 30_000);
};

/** It gives up quickly and logs nothing: its callers retry, and report what they could not do. */
export function createKafka({ brokers, prefix, ssl, sasl }: KafkaOptions): Kafka {
  repairKafkajs();
  return new kafkajs.Kafka({
    clientId: prefix,
    brokers: [...brokers],
    ssl,
    // A copy, because kafkajs writes its credentials' closure into the object that it is given.
    sasl: sasl && ({ ...sasl } as SASLOptions),
    socketFactory,
    connectionTimeout: 5000,
    requestTimeout: 40_000,
    retry: { retries: 2, initialRetryTime: 50, maxRetryTime: 500 },
    logLevel: kafkajs.logLevel.NOTHING,
  });
}
