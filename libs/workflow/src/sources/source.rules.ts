import { checkTopic } from '../actions/kafka.action.js';
import { compileSecret } from '../actions/secret.js';
import type { CheckOptions } from '../document/problem.js';
import type { Location } from '../expressions/location.js';
import { sourceLocation } from './source.compiler.js';
import type { SourceDocument } from './source.schema.js';

function checkOrigin(location: Location, { webhook, kafka }: SourceDocument): void {
  const { options } = location.compilation;
  if (!webhook === !kafka) location.report('conflict', 'A source has exactly one of "webhook" and "kafka".');
  for (const secret of [webhook?.secret ?? []].flat()) {
    location.at('webhook', 'secret').part((part) => compileSecret(part, { secret }, 'verify'));
  }
  if (webhook?.url !== undefined && webhook.verify !== 'twilio') {
    location.at('webhook', 'url').report('misplaced', 'Only twilio signs the address that it calls.');
  }
  if (!kafka) return;
  location.at('kafka', 'topic').part(() => () => checkTopic(kafka.topic, options));
  if (options?.services?.kafka === false) {
    location.at('kafka').report('not_configured', 'A topic cannot be read until KAFKA_BROKERS is set.');
  } else if (kafka.format === 'registry' && options?.hasRegistry === false) {
    location.at('kafka', 'format').report('not_configured', 'It cannot be read until SCHEMA_REGISTRY_URL is set.');
  }
}

/** What a saved source needs, and the workspace or the installation no longer gives it. */
export function objectionTo(document: SourceDocument, options: CheckOptions): string | undefined {
  const location = sourceLocation(document, options);
  checkOrigin(location, document);
  return location.compilation.findings[0]?.message;
}

/** Events with one id count as one, so all but the first would be dropped. */
function checkId(location: Location, { each, event }: SourceDocument): void {
  const id = event?.id;
  if (id === undefined) return;
  const at = location.at('event', 'id');
  const { reads } = at.seeing('item', 'index').expression((inner) => inner.compile.text(inner, id));
  if (each !== undefined && !reads.has('item') && !reads.has('index')) {
    at.report('same_id', 'Every item would have this id, and only the first would count. Use "item" or "index" in it.');
  } else if (!['body', 'headers', 'query', 'key', 'timestamp', 'item'].some((name) => reads.has(name))) {
    at.report('same_id', 'An id must come from the input, or different events would count as one.');
  }
}

/** What compiling the mapping does not find. */
export function checkSourceRules(location: Location, document: SourceDocument): void {
  checkOrigin(location, document);
  if (document.event && document.subject) location.report('conflict', 'A source has "event" or "subject", not both.');
  if (location.compilation.findings.length === 0) checkId(location, document);
}
