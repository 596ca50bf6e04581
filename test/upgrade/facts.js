/** It opens only the stored exports, whose one secret is no secret. */
export const ENCRYPTION_KEY = 'the key of the stored test exports';

/** What the clock read as they were made: in the past wherever the tests run. */
export const MADE_AT = Date.UTC(2025, 0, 1, 12);
