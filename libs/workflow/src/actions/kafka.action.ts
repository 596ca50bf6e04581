import type { KafkaRequest } from '@morrow/contracts';
import type { KafkaDocument } from '../action.schema.js';
import { quote, StepFailure } from '../failure.js';
import { compileJson } from '../liquid/json.template.js';
import { compileText } from '../liquid/template.js';
import type { Location, Render } from '../location.js';
import type { CheckOptions } from '../problem.js';
import { compileHeaders } from './headers.js';

/** The executor checks the topic again, since tokens and the list of topics can both change. */
function checkTopic(topic: string, options: CheckOptions | undefined): string {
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

export function compileKafka(
  location: Location,
  { topic: name, key, value, headers }: KafkaDocument,
): Render<KafkaRequest> {
  const { options } = location.compilation;
  if (options?.services?.kafka === false) {
    location.report('not_configured', 'Records cannot be published until KAFKA_BROKERS is set.');
  }
  const topic = location.at('topic').part((part): Render<string> => {
    const text = compileText(part, name);
    return (scope) => checkTopic(text(scope), options);
  });
  const renderKey = key === undefined ? undefined : location.at('key').part((part) => compileText(part, key));
  const renderValue = location
    .at('value')
    .part((part) => (typeof value === 'string' ? compileText(part, value) : compileJson(part, value)));
  const renderHeaders = compileHeaders(location, headers, {}, compileText);
  return (scope) => ({
    kind: 'kafka',
    topic: topic(scope),
    key: renderKey?.(scope),
    value: renderValue(scope),
    headers: renderHeaders(scope),
  });
}
