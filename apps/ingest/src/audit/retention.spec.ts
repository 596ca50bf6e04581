import { startTestService } from '@morrow/service/testing';
import { IngestModule } from '../ingest.module.js';
import { AuditRetention } from './retention.service.js';

it('keeps an entry for 400 days', async () => {
  const service = await startTestService([IngestModule]);
  async function leftAfter(days: number) {
    await service.get(AuditRetention).runOnce(Date.now() + days * 86_400_000);
    return (await service.call('GET', '/v1/audit')).body.items.length;
  }
  try {
    await service.call('PUT', '/v1/secrets/S', { value: 'x' });
    expect([await leftAfter(399), await leftAfter(401)]).toEqual([1, 0]);
  } finally {
    await service.close();
  }
});
