import { isJsonObject, type Json } from '@morrow/json';
import { Unreadable } from '../input.js';

const DAY_SECONDS = 86_400n;
const LONGEST_DECIMAL_BYTES = 1000;
/** Past this many places a decimal is written with an exponent, or a byte could become any number of zeros. */
const MOST_PLACES = 40;

/** Bytes are given in base64. */
type Convert = (value: Json, scale: number) => Json;

/** As text, so that it keeps every digit and one field keeps one type. `base64` holds two's complement, largest byte first. */
export function decimalOf(base64: Json | undefined, scale: number): Json {
  if (typeof base64 !== 'string') return base64 ?? null;
  const bytes = Buffer.from(base64, 'base64');
  if (bytes.length > LONGEST_DECIMAL_BYTES) throw new Unreadable('A decimal has too many digits.');
  if (!Number.isSafeInteger(scale)) throw new Unreadable('The scale of a decimal is not a whole number.');
  const unscaled = BigInt.asIntN(bytes.length * 8, BigInt(`0x0${bytes.toString('hex')}`));
  if (Math.abs(scale) > MOST_PLACES) return `${unscaled}e${-scale}`;
  if (scale <= 0) return String(unscaled * 10n ** BigInt(-scale));
  const digits = String(unscaled < 0n ? -unscaled : unscaled).padStart(scale + 1, '0');
  return `${unscaled < 0n ? '-' : ''}${digits.slice(0, -scale)}.${digits.slice(-scale)}`;
}

/** `places`: how many decimal places of a second the value counts in. One past the calendar stays a number. */
const moment =
  (places: number, write: (dateTime: string) => string, secondsEach = 1n): Convert =>
  (value) => {
    if (typeof value !== 'bigint' && !Number.isInteger(value)) return value;
    const [ticks, unit] = [BigInt(value as number) * secondsEach, 10n ** BigInt(places)];
    const fraction = ((ticks % unit) + unit) % unit;
    const date = new Date(Number((ticks - fraction) / unit) * 1000);
    if (!(date.getUTCFullYear() >= 0 && date.getUTCFullYear() <= 9999)) return value;
    const decimals = fraction
      ? `.${String(fraction)
          .padStart(places, '0')
          .replace(/(000)+$/, '')}`
      : '';
    return write(date.toISOString().slice(0, 19) + decimals);
  };

const instant = (places: number): Convert => moment(places, (text) => `${text}Z`);
const local = (places: number): Convert => moment(places, (text) => text);
const time = (places: number): Convert => moment(places, (text) => text.slice(11));
const date = moment(0, (text) => text.slice(0, 10), DAY_SECONDS);

/** By Avro's `logicalType`, or by the name that Kafka Connect or Debezium gives a schema. */
export const LOGICAL_TYPES = new Map<unknown, Convert>([
  ['decimal', decimalOf],
  ['date', date],
  ['time-millis', time(3)],
  ['time-micros', time(6)],
  ['timestamp-millis', instant(3)],
  ['timestamp-micros', instant(6)],
  ['timestamp-nanos', instant(9)],
  ['local-timestamp-millis', local(3)],
  ['local-timestamp-micros', local(6)],
  ['local-timestamp-nanos', local(9)],
  ['org.apache.kafka.connect.data.Decimal', decimalOf],
  ['org.apache.kafka.connect.data.Date', date],
  ['org.apache.kafka.connect.data.Time', time(3)],
  ['org.apache.kafka.connect.data.Timestamp', instant(3)],
  [
    'io.debezium.data.VariableScaleDecimal',
    (value) => (isJsonObject(value) ? decimalOf(value.value, Number(value.scale)) : value),
  ],
  ['io.debezium.time.Date', date],
  ['io.debezium.time.Time', time(3)],
  ['io.debezium.time.MicroTime', time(6)],
  ['io.debezium.time.NanoTime', time(9)],
  ['io.debezium.time.Timestamp', local(3)],
  ['io.debezium.time.MicroTimestamp', local(6)],
  ['io.debezium.time.NanoTimestamp', local(9)],
]);

/** JSON has no NaN and no infinity. */
export const finite = (value: number): Json => (Number.isFinite(value) ? value : String(value));

/** The shortest decimal that is this float, so that 0.1 is not 0.10000000149. */
export function shortFloat(value: number): Json {
  for (let digits = 6; digits < 10 && Number.isFinite(value); digits++) {
    const short = Number(value.toPrecision(digits));
    if (Math.fround(short) === value) return short;
  }
  return finite(value);
}
