import * as json from '@morrow/json';

// The library is bundled in. These signatures keep its types out of the published declarations.

/** `JSON.parse`, except that an integer too long for a number becomes a `bigint`. */
export const parseJson: (text: string) => unknown = json.parseJson;

/** `JSON.stringify`, except that a `bigint` is written as its digits. */
export const stringifyJson: (value: unknown, indent?: number) => string = json.stringifyJson;
