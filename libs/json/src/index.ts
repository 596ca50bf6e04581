export * from './difference.js';
export * from './json.js';
export * from './merge.js';
export * from './parse.js';
export { depthOf, elementTexts, memberTexts } from './slices.js';
export * from './stringify.js';
