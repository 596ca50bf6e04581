import { startReceiver } from './receiver.js';

/**
 * The part of Confluent's Schema Registry that its serializers and Morrow use. While `outage` is a status, that is its answer.
 * As the real one does, it gives a Protobuf schema as a descriptor only to those who ask for that format.
 */
export async function startRegistry() {
  const schemas = [];
  const json = (status, body) => ({
    status,
    headers: { 'content-type': 'application/json' },
    body: JSON.stringify(body),
  });
  const registry = await startReceiver(({ method, path, body }) => {
    if (registry.outage) return registry.outage;
    const { pathname, searchParams } = new URL(path, registry.url);
    const [, kind, name, , version] = pathname.split('/').map(decodeURIComponent);
    const ofSubject = schemas.filter(({ subject }) => subject === name);
    let found;
    if (method === 'POST') {
      found = ofSubject.find(({ schema }) => schema === body.schema);
      if (!found)
        schemas.push((found = { ...body, id: schemas.length + 1, subject: name, version: ofSubject.length + 1 }));
      return json(200, found);
    }
    if (kind === 'schemas') found = schemas[Number(pathname.split('/').at(-1)) - 1];
    else if (kind === 'subjects') found = ofSubject.at(version === 'latest' ? -1 : version - 1);
    if (!found) return json(404, { error_code: 40403, message: 'Schema not found' });
    const isText = found.schemaType === 'PROTOBUF' && searchParams.get('format') !== 'serialized';
    return json(200, isText ? { ...found, schema: 'syntax = "proto3";' } : found);
  });
  return registry;
}
