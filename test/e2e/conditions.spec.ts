import { Morrow } from '@morrow/client';
import { range } from './hooks.fixture.js';
import { api, shared, unique } from './stack.fixture.js';

const newWorkspace = async () => api.withKey((await api.ok('POST', '/v1/workspaces', { name: unique('etag') })).key);

const flow = (n: number) => ({ name: 'x', trigger: { event: 'x' }, steps: [{ id: 'a', log: `${n}` }] });
const THINGS = {
  '/v1/workflows/x': flow,
  '/v1/secrets/x': () => ({ value: 'the same value' }),
  '/v1/sources/x': (n: number) => ({
    source: 'x',
    webhook: { verify: 'token', secret: 'S' },
    event: { type: `t${n}` },
  }),
  '/v1/workspace': (n: number) => ({ vars: { n } }),
};

it.concurrent.each(Object.entries(THINGS))('refuses a stale write to %s', async (path, bodyOf) => {
  const own = await newWorkspace();
  await own.ok('PUT', '/v1/secrets/S', { value: 'token' });
  let n = 0;
  const put = (headers: object) => own.call('PUT', path, bodyOf(++n), headers);
  const etag = async () => (await own.call('GET', path)).headers.etag;
  const refused = { status: 412, body: { code: 'precondition_failed' } };
  const canBeMissing = path !== '/v1/workspace';
  if (canBeMissing) {
    expect(await put({ 'if-match': '*' })).toMatchObject(refused);
    expect((await put({ 'if-none-match': '*' })).status).toBe(200);
  }
  expect(await put({ 'if-none-match': '*' })).toMatchObject(refused);

  const first = await etag();
  expect(first).toMatch(/^"\w+"$/);
  const rivals = await Promise.all(range(5).map(() => put({ 'if-match': first })));
  expect(rivals.map(({ status }) => status).sort()).toEqual([200, 412, 412, 412, 412]);
  expect(rivals.find(({ status }) => status === 200).headers.etag).toBe(await etag());
  for (const stale of [first, `W/${first}`, '', '""', 'nonsense'])
    expect(await put({ 'if-match': stale })).toMatchObject(refused);
  expect(await put({ 'if-none-match': await etag() })).toMatchObject(refused);
  for (const written of [
    () => '*',
    (tag) => `${first}, ${tag}`,
    (tag) => `W/${tag}`,
    (tag) => tag.replace(/"$/, '-gzip"'),
    (tag) => tag.slice(1, -1),
  ]) {
    expect((await put({ 'if-match': written(await etag()) })).status).toBe(200);
  }

  const [method, body] = canBeMissing ? ['DELETE'] : ['PATCH', {}];
  expect(await own.call(method, path, body, { 'if-match': first })).toMatchObject(refused);
  await own.ok(method, path, body, { 'if-match': await etag() });
});

it.concurrent('guards every write to a workflow, through the client', async () => {
  const morrow = new Morrow({ url: shared.url, key: (await newWorkspace()).key });
  const params = { name: 'x' };
  let { etag } = await morrow.tagged('PUT /v1/workflows/{name}', { params, body: flow(1), ifNoneMatch: '*' });
  for (const [route, input] of [
    ['POST /v1/workflows/{name}/publish', { params }],
    ['PUT /v1/workflows/{name}/enabled', { params, body: { enabled: false } }],
    ['PUT /v1/workflows/{name}/steps/{id}/enabled', { params: { ...params, id: 'a' }, body: { enabled: false } }],
  ]) {
    const stale = etag;
    ({ etag } = await morrow.tagged(route, { ...input, ifMatch: etag }));
    for (const ifMatch of [stale, null])
      await expect(morrow.request(route, { ...input, ifMatch })).rejects.toMatchObject({ status: 412 });
  }
  expect(await morrow.tagged('GET /v1/workflows/{name}', { params })).toMatchObject({ etag, answer: { version: 1 } });
});
