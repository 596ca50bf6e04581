import type { Templates } from '../location.js';
import { compileJson, compileMarkedJson } from './json.template.js';
import { compileKey } from './key.template.js';
import { compileEscaped, compileMarkup, compilePieces, compileText } from './template.js';

export const TEMPLATES: Templates = {
  text: compileText,
  markup: compileMarkup,
  escaped: compileEscaped,
  pieces: compilePieces,
  key: compileKey,
  json: compileJson,
  markedJson: compileMarkedJson,
};
