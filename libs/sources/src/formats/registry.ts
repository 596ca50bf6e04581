import type { Client, SchemaInfo } from '@confluentinc/schemaregistry/dist/schemaregistry-client.js';
import { TransientError } from '@morrow/database';
import type { Json } from '@morrow/json';
import { Unreadable } from '../input.js';
import { avroDecoder } from './avro.js';
import { jsonOf, textOf } from './text.js';

const FRAME_BYTES = 5;
const TIMEOUT_MS = 5000;
const MOST_SCHEMAS = 1000;
/** A schema that the registry lacks may yet be restored, or reach the replica that was asked. */
const MISSING_FOR_MS = 5000;

/** Records wait for it. */
export class RegistryAway extends TransientError {}

type Decode = (framed: Buffer) => Json;

/** Confluent's framing: a zero byte, and the id of the schema. */
export const schemaIdOf = (bytes: Buffer): number | undefined =>
  bytes.length >= FRAME_BYTES && bytes[0] === 0 ? bytes.readUInt32BE(1) : undefined;

/** By name, each after those that it refers to. */
async function referencesOf(
  client: Client,
  { references = [] }: SchemaInfo,
  format?: string,
  found = new Map<string, string>(),
): Promise<Map<string, string>> {
  for (const { name, subject, version } of references) {
    if (found.has(name)) continue;
    const referred = await client.getSchemaMetadata(subject, version, true, format);
    await referencesOf(client, referred, format, found);
    found.set(name, referred.schema);
  }
  return found;
}

/** Only the registry's own word that it lacks something is final. A proxy's 404, or a refused login, can be mended. */
function asked<T>(question: Promise<T>): Promise<T> {
  return question.catch((cause: Error & { errorCode?: number; code?: string }) => {
    if (/^4040[1-3]$/.test(String(cause.errorCode))) throw new Unreadable(`The registry says: ${cause.message}`);
    throw new RegistryAway(`The schema registry does not answer as it should: ${cause.message || cause.code}`);
  });
}

/** Decodes records by the schemas of a Confluent Schema Registry. Its package is loaded when a schema is first needed. */
export class Registry {
  private readonly decoders = new Map<number, Promise<Decode>>();

  /** A login goes in the URL. */
  constructor(private readonly url: string | undefined) {}

  /** Throws `Unreadable` or `RegistryAway`. */
  async decode(bytes: Buffer): Promise<Json> {
    const id = schemaIdOf(bytes);
    if (id === undefined) throw new Unreadable('It does not begin with the id of a schema. Is its format json?');
    try {
      return (await this.decoderOf(id))(bytes);
    } catch (error) {
      if (error instanceof RegistryAway) throw error;
      throw new Unreadable(`${(error as Error).message} (Its schema has the id ${id}.)`);
    }
  }

  /** Fetches what `decode` will need. Throws only `RegistryAway`. */
  async prepare(records: readonly (Buffer | null | undefined)[]): Promise<void> {
    for (const id of new Set(records.flatMap((bytes) => (bytes && schemaIdOf(bytes)) ?? []))) {
      await this.decoderOf(id).catch((error: Error) =>
        error instanceof RegistryAway ? Promise.reject(error) : undefined,
      );
    }
  }

  private decoderOf(id: number): Promise<Decode> {
    const { decoders } = this;
    let decoder = decoders.get(id);
    if (decoder) return decoder;
    const [oldest] = decoders.size < MOST_SCHEMAS ? [] : decoders.keys();
    if (oldest !== undefined) decoders.delete(oldest);
    decoders.set(id, (decoder = this.load(id)));
    decoder.catch((error: unknown) =>
      error instanceof RegistryAway
        ? decoders.delete(id)
        : setTimeout(() => decoders.delete(id), MISSING_FOR_MS).unref(),
    );
    return decoder;
  }

  private async load(id: number): Promise<Decode> {
    const client = await this.connect();
    const schema = await asked(client.getBySubjectAndId('', id));
    if (schema.schemaType === 'JSON') return (framed) => jsonOf(textOf(framed.subarray(FRAME_BYTES)));
    if (schema.schemaType === 'PROTOBUF') {
      // The client would answer from its cache, whatever the format.
      client.clearCaches();
      const serialized = await asked(client.getBySubjectAndId('', id, 'serialized'));
      const imports = await asked(referencesOf(client, serialized, 'serialized'));
      return (await import('./protobuf.js')).protobufDecoder(client, serialized, imports);
    }
    const decode = avroDecoder([...(await asked(referencesOf(client, schema))).values(), schema.schema]);
    return (framed) => decode(framed.subarray(FRAME_BYTES));
  }

  /** One for each schema, since a client asks one question at a time. */
  private async connect(): Promise<Client> {
    if (!this.url) throw new RegistryAway('SCHEMA_REGISTRY_URL is not set.');
    // The package's index would also load the SDKs of three clouds.
    const { SchemaRegistryClient } = await import('@confluentinc/schemaregistry/dist/schemaregistry-client.js');
    const createAxiosDefaults = { timeout: TIMEOUT_MS, proxy: false as const };
    return new SchemaRegistryClient({ baseURLs: [this.url], maxRetries: 0, createAxiosDefaults });
  }
}
