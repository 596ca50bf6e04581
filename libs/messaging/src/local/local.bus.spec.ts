import { afterAll, beforeAll, describe, expect, it } from '@jest/globals';
import { Controller, Module } from '@nestjs/common';
import { NestFactory } from '@nestjs/core';
import { Database, TransientError } from '@morrow/database';
import { BatchTransport } from '../batch.transport.js';
import { collect, conformance, timer, timers } from '../conformance.fixture.js';
import { Consumes } from '../consuming/consumes.decorator.js';
import { Overloaded } from '../errors.js';
import { RowIds } from '../outbox/row-ids.js';
import { TestBus } from '../test-bus.fixture.js';
import { LocalBus } from './local.bus.js';

const logger = { warn() {}, error() {} };
let database: Database;
beforeAll(async () => void (database = await Database.open({ memory: true })));
afterAll(() => database.close());

describe('as a transport', () => {
  const ids = new RowIds();
  conformance({
    database: () => database,
    open: (options) => LocalBus.open(options),
    async inject(topic, payload, version) {
      const row = [topic, ids.next(database.now()), version, payload];
      await database.query('insert into messaging.outbox values ($1, $2, $3, 1, $4)', row);
    },
  });
});

describe('in one process', () => {
  it('shares a commit between concurrent calls, and refuses more past its backlog', async () => {
    await database.query('delete from messaging.outbox');
    const bus = await LocalBus.open({ database, logger, maxBacklog: { count: 50, bytes: Infinity } });
    await Promise.all(timers(50).map((each) => bus.publish('due', [each])));
    expect(await database.query('select count from messaging.outbox')).toEqual([{ count: 50 }]);
    await expect(bus.publish('due', [timer('refused')])).rejects.toThrow(Overloaded);

    const seen = collect(bus, 'due');
    await bus.drained('due');
    await bus.publish('due', [timer('taken')]);
    await bus.drained('due');
    await bus.close();
    expect(seen).toEqual([...timers(50), timer('taken')]);
  });

  it('feeds a Nest controller, whose errors keep their kind', async () => {
    const bus = await TestBus.open(database);
    let outages = 3;
    @Controller()
    class Forwarder {
      @Consumes('due', { maxBatch: 1 })
      async forward({ messages, tx }) {
        if (outages-- > 0) throw new TransientError('down');
        if (messages[0].id === 'bad') throw new RangeError('its own words');
        bus.send(tx, 'timers', messages);
      }
    }
    @Module({ controllers: [Forwarder] })
    class App {}
    const app = await NestFactory.createMicroservice(App, { strategy: new BatchTransport(bus), logger: false });
    await app.listen();
    await bus.publish('due', [timer('a'), timer('bad'), timer('b')]);
    await bus.settled();
    await app.close();
    await bus.close();
    expect(bus.sent('timers')).toEqual([timer('a'), timer('b')]);
    expect(bus.sent('dead-letters')).toMatchObject([{ reason: 'its own words' }]);
  });
});
