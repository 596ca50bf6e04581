import { fromBinary, ScalarType, toJson, type DescField } from '@bufbuild/protobuf';
import {
  isReflectList,
  isReflectMap,
  isReflectMessage,
  reflect,
  type ReflectMessage,
} from '@bufbuild/protobuf/reflect';
import { FeatureSet_FieldPresence } from '@bufbuild/protobuf/wkt';
import { file_confluent_types_decimal } from '@confluentinc/schemaregistry/dist/confluent/types/decimal_pb.js';
import type { Client, SchemaInfo } from '@confluentinc/schemaregistry/dist/schemaregistry-client.js';
import { ProtobufDeserializer } from '@confluentinc/schemaregistry/dist/serde/protobuf.js';
import { SchemaId, SerdeType } from '@confluentinc/schemaregistry/dist/serde/serde.js';
import { narrowed, type Json } from '@morrow/json';
import { decimalOf, finite, shortFloat } from './logical-types.js';

// The package knows this file by the name under which schemas import it, but the file calls itself otherwise.
file_confluent_types_decimal.proto.name = 'confluent/type/decimal.proto';

/** Those whose JSON is a plain value. The wrappers are left out, since theirs would make text of a long integer. */
const WELL_KNOWN = /^google\.protobuf\.(Timestamp|Duration|FieldMask|Struct|Value|ListValue)$/;
const WRAPPER = /^google\.protobuf\.\w+Value$/;

function valueOf(field: DescField, value: unknown): Json {
  if (isReflectMessage(value)) return messageOf(value);
  if (isReflectList(value)) return [...value].map((item) => valueOf(field, item));
  if (isReflectMap(value))
    return Object.fromEntries([...value].map(([key, item]) => [key, valueOf(field, item)])) as Json;
  if (value instanceof Uint8Array) return Buffer.from(value).toString('base64');
  if (typeof value === 'bigint') return narrowed(value);
  if (typeof value !== 'number') return value as Json;
  return field.enum?.value[value]?.name ?? (field.scalar === ScalarType.FLOAT ? shortFloat(value) : finite(value));
}

/** Fields have the names that the schema gives them. One that can be unset, and is, is null. */
function messageOf(message: ReflectMessage): Json {
  const { typeName } = message.desc;
  if (WELL_KNOWN.test(typeName)) return toJson(message.desc, message.message);
  const fields = Object.fromEntries(
    message.fields.map((field) => [
      field.name,
      field.presence === FeatureSet_FieldPresence.EXPLICIT && !message.isSet(field)
        ? null
        : valueOf(field, message.get(field)),
    ]),
  );
  if (WRAPPER.test(typeName)) return fields.value ?? null;
  return typeName === 'confluent.type.Decimal' ? decimalOf(fields.value, Number(fields.scale)) : fields;
}

/** `imports`: by file name, as serialized descriptors. The decoder takes a record with its framing. */
export async function protobufDecoder(
  client: Client,
  schema: SchemaInfo,
  imports: ReadonlyMap<string, string>,
): Promise<(framed: Buffer) => Json> {
  const deserializer = new ProtobufDeserializer(client, SerdeType.VALUE, {});
  // Its own asks for the imports of an import as text, which it then cannot read.
  deserializer.resolveReferences = (_client, _schema, found): Promise<void> =>
    Promise.resolve(imports.forEach((descriptor, name) => found.set(name, descriptor)));
  const file = await deserializer.toFileDesc(client, schema);
  return (framed) => {
    const id = new SchemaId('PROTOBUF');
    const start = id.fromBytes(framed);
    const type = deserializer.toMessageDescFromIndexes(file, id.messageIndexes ?? [0]);
    return messageOf(reflect(type, fromBinary(type, framed.subarray(start))));
  };
}
