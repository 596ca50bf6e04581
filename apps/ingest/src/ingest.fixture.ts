import { Controller, Module } from '@nestjs/common';
import { Bus, Consumes } from '@morrow/messaging';
import { startTestService } from '@morrow/service/testing';
import { IngestModule } from './ingest.module.js';

/** Ingest behind its real HTTP layer, with a listener where the resolver and the log would be. */
export async function startIngest(env = {}) {
  const heard = { triggers: [], commands: [], 'dead-letters': [] };

  @Controller()
  class Listener {
    @Consumes('triggers')
    async triggers({ messages }) {
      heard.triggers.push(...messages);
    }
    @Consumes('commands')
    async commands({ messages }) {
      heard.commands.push(...messages);
    }
    @Consumes('dead-letters')
    async letters({ messages }) {
      heard['dead-letters'].push(...messages);
    }
  }
  @Module({ controllers: [Listener] })
  class ListenerModule {}

  const service = await startTestService([IngestModule, ListenerModule], env);

  async function ok(method, path, body?, headers?) {
    const answer = await service.call(method, path, body, headers);
    if (answer.status >= 300) throw new Error(`${method} ${path}: ${answer.status} ${answer.text}`);
    return answer.body;
  }

  return {
    ...service,
    ok,
    /** What was sent to a topic since the last call. */
    async take(topic) {
      await service.get(Bus).drained(topic);
      return heard[topic].splice(0);
    },
    publish: (name, more = {}, headers?) =>
      ok('PUT', `/v1/workflows/${name}?publish=true`, workflow(name, more), headers),
  };
}

/** An event of the same name starts it. */
export const workflow = (name, more = {}) => ({
  name,
  trigger: { event: name },
  steps: [{ id: 'note', log: 'hello' }],
  ...more,
});

export const withKey = (key) => ({ authorization: `Bearer ${key}` });

/** The status, then the path and code of each error. */
export const refusal = ({ status, body }) => [
  status,
  ...(body.errors ?? []).map(({ path, code }) => `${path} ${code}`.trim()),
];
