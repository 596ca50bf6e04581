import { z } from 'zod';
import { quote, StepFailure } from '../document/failure.js';
import { jsonSchema, text } from '../document/fields.js';
import type { CheckOptions } from '../document/problem.js';
import { short } from '../document/words.js';
import type { Render } from '../expressions/expression.js';
import type { Location } from '../expressions/location.js';
import type { OutboundAction } from './action.js';
import { bodyValue } from './body-value.js';
import { compileHeaders, headersSchema } from './headers.js';

const schema = z
  .strictObject({
    topic: text.describe('One of the topics that the workspace is allowed'),
    key: text.optional(),
    value: jsonSchema.describe('Text is sent as it is, anything else as JSON'),
    headers: headersSchema.optional(),
  })
  .describe('Publishes a record to Kafka');

type KafkaDocument = z.infer<typeof schema>;

export interface KafkaRequest {
  kind: 'kafka';
  topic: string;
  key?: string;
  value: string;
  headers: Record<string, string>;
}

/** The executor checks the topic again, since tokens and the list of topics can both change. */
export function checkTopic(topic: string, options: CheckOptions | undefined): string {
  if (!/^[\w.-]{1,249}$/.test(topic)) throw new StepFailure('bad_topic', `${quote(topic)} is not the name of a topic.`);
  if (!options) return topic;
  if (topic.startsWith(`${options.topicPrefix ?? 'morrow'}.`) || topic.startsWith('__')) {
    throw new StepFailure(
      'topic_not_allowed',
      `${quote(topic)} is one of Morrow's or Kafka's own topics. To raise an event, use emit.`,
    );
  }
  const allows = (entry: string): boolean =>
    entry.endsWith('*') ? topic.startsWith(entry.slice(0, -1)) : entry === topic;
  if (options.kafkaTopics?.some(allows) === false) {
    throw new StepFailure('topic_not_allowed', `${quote(topic)} is not among the workspace's kafkaTopics.`);
  }
  return topic;
}

function compile(location: Location, { topic: name, key, value, headers }: KafkaDocument): Render<KafkaRequest> {
  const { options } = location.compilation;
  const topic = location.at('topic').part((part): Render<string> => {
    const render = part.compile.text(part, name);
    return (scope) => checkTopic(render(scope), options);
  });
  const renderKey = key === undefined ? undefined : location.at('key').part((part) => part.compile.text(part, key));
  const renderValue = location
    .at('value')
    .part((part) => (typeof value === 'string' ? part.compile.text(part, value) : part.compile.json(part, value)));
  const renderHeaders = compileHeaders(location, headers, {}, location.compile.text);
  return (scope) => ({
    kind: 'kafka',
    topic: topic(scope),
    key: renderKey?.(scope),
    value: renderValue(scope),
    headers: renderHeaders(scope),
  });
}

export const kafka: OutboundAction<KafkaDocument, KafkaRequest> = {
  title: 'Kafka record',
  hint: 'Publish to a topic',
  blank: { topic: '', value: '{{ event.data }}' },
  schema,
  needs: { service: 'kafka', otherwise: 'Records cannot be published until KAFKA_BROKERS is set.' },
  compile,
  sentence: ({ topic }) => `publish a record to ${short(topic)}`,
  simulated: ({ topic, key, value, headers }) => ({ topic, key, value: bodyValue(value), headers }),
  logged: { topic: text, key: text.optional(), value: text, headers: headersSchema },
  callsOut: true,
  alone: 'Publish a record',
};
