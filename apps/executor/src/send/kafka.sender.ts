import { Injectable } from '@nestjs/common';
import type { Delivery } from '@morrow/catalog';
import type { Attempt, Outcome } from '@morrow/contracts';
import { topicEndpoint } from '@morrow/engine';
import { Bus, Rejected } from '@morrow/messaging';
import type { KafkaRequest } from '@morrow/workflow';
import { failure, reasonOf, Refused } from './failure.js';
import type { Sender } from './sender.js';
import { traceHeaders } from './trace-headers.js';

const allowsTopic = (allowed: readonly string[], topic: string): boolean =>
  allowed.some((entry) => (entry.endsWith('*') ? topic.startsWith(entry.slice(0, -1)) : topic === entry));

@Injectable()
export class KafkaSender implements Sender<KafkaRequest> {
  constructor(private readonly bus: Bus) {}

  endpointOf({ topic }: KafkaRequest): string {
    return topicEndpoint(topic);
  }

  async send(attempt: Attempt, request: KafkaRequest, delivery: Delivery): Promise<Outcome> {
    const { topic, key, value } = request;
    if (!this.bus.hasKafka) throw new Refused('not_configured', 'There is no broker: KAFKA_BROKERS is not set.');
    if (this.bus.isOwnTopic(topic) || topic.startsWith('__')) {
      throw new Refused('topic_not_allowed', `The topic ${topic} is reserved for Morrow or for the broker.`);
    }
    if (!allowsTopic(delivery.kafkaTopics, topic)) {
      throw new Refused('topic_not_allowed', `The topic ${topic} is not among the workspace's kafkaTopics.`);
    }
    const headers = { 'idempotency-key': attempt.actionId, ...traceHeaders(attempt), ...request.headers };
    try {
      await this.bus.produce({ topic, key, value, headers });
      return { kind: 'done', output: JSON.stringify({ topic }) };
    } catch (error) {
      const message = `The record was not taken by ${topic}: ${reasonOf(error)}`;
      return error instanceof Rejected ? failure('rejected', message, false) : failure('network', message, true);
    }
  }
}
