import { parse, ParseError } from '@marcbachmann/cel-js';
import { LIMITS } from '@morrow/contracts';
import { parseJson, type Json } from '@morrow/json';
import { messageOf, quote, StepFailure } from '../../document/failure.js';
import type { Expression, Render } from '../expression.js';
import { compileJson } from '../liquid/json.template.js';
import type { Location } from '../location.js';
import { ProgramBuilder, type Program } from './program.js';
import { asBoolean, described, toJson, type Value } from './values.js';

const LONGEST_EXPRESSION = 10_000;

const sentence = (text: string): string => (/[.?]$/.test(text) ? text : `${text}.`);

function build(location: Location, source: string): Program {
  if (source.length > LONGEST_EXPRESSION) {
    throw new StepFailure('too_large', `A CEL expression may have ${LONGEST_EXPRESSION} characters.`);
  }
  if (source.trimStart().startsWith('{{')) {
    throw new StepFailure(
      'bad_condition',
      'This is CEL, not Liquid: leave out the braces, as in event.data.total > 20.',
    );
  }
  try {
    return new ProgramBuilder(location).build(parse(source).ast);
  } catch (error) {
    if (error instanceof StepFailure && error.code !== 'bad_condition') throw error;
    const reason = error instanceof ParseError ? error.summary : messageOf(error);
    const advice = /\s(and|or)\s|^not\s|[^=!<>]=[^=]/.test(source) ? ' CEL has &&, ||, ! and ==.' : '';
    throw new StepFailure('bad_condition', `${quote(source)} is not valid CEL: ${sentence(reason)}${advice}`);
  }
}

function compileCel<T>(location: Location, source: string, convert: (value: Value) => T): Render<T> {
  location.varies();
  const program = build(location, source);
  return (scope) => {
    try {
      return convert(program(scope, []));
    } catch (error) {
      if (error instanceof StepFailure && error.code === 'too_many_items') throw error;
      throw new StepFailure('bad_condition', `${quote(source)} cannot be evaluated: ${sentence(messageOf(error))}`);
    }
  };
}

export const compileCondition = (location: Location, source: string): Expression<boolean> => ({
  ...location.expression((inner) => compileCel(inner, source, asBoolean)),
  source,
});

function itemsOf(value: Value): Json[] {
  if (!Array.isArray(value)) throw new StepFailure('bad_condition', `a loop needs a list, not ${described(value)}`);
  if (value.length > LIMITS.loopItems) {
    throw new StepFailure(
      'too_many_items',
      `The list has ${value.length} items, and a loop may have ${LIMITS.loopItems}.`,
    );
  }
  return value.map(toJson);
}

/** A loop's list: CEL, or a list written in the document. */
export function compileItems(location: Location, source: string | Json[]): Expression<Json[]> {
  return location.expression((inner) => {
    if (typeof source === 'string') return compileCel(inner, source, itemsOf);
    const text = compileJson(inner, source);
    return (scope) => itemsOf(parseJson(text(scope)));
  });
}
