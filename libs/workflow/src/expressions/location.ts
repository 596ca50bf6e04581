import type { Json, JsonObject } from '@morrow/json';
import { messageOf, quote, StepFailure } from '../document/failure.js';
import { suggestion } from '../document/nearest.js';
import { MOST_PROBLEMS, type CheckOptions, type Finding, type Path } from '../document/problem.js';
import { resetBudget } from './budget.js';
import type { Evaluated, Expression, Render, Scope } from './expression.js';
import type { Piece } from './liquid/pieces.js';
import { COMPUTED_MEMBERS, type Need, type VarsUse } from './variable-use.js';
import { LOCALS, OF_WORKFLOWS, type LocalVariable } from './variables.js';

export interface Mark<T> {
  mark: T;
  start: number;
  end: number;
}

/** The compilers of Liquid. Definitions reach them through a location, so that an editor can load those without them. */
export interface Templates {
  text: (location: Location, template: string) => Render<string>;
  /** What tokens give is escaped as HTML. */
  markup: (location: Location, template: string) => Render<string>;
  escaped: (
    location: Location,
    template: string,
    escape: (text: string) => string,
    redundantFilters: readonly string[],
  ) => Render<string>;
  pieces: (location: Location, template: string, redundantFilters?: readonly string[]) => Render<Piece[]>;
  /** Text that is to be stored and indexed. `what` names it in a message. */
  key: (location: Location, template: string, what: string) => Render<string>;
  json: (location: Location, template: Json) => Render<string>;
  markedJson<T>(
    location: Location,
    template: Json,
    markOf: (location: Location, value: JsonObject) => T | undefined,
  ): Render<{ text: string; marks: Mark<T>[] }>;
}

/** What is learnt about one document while it is compiled. */
export class Compilation {
  readonly findings: Finding[] = [];
  readonly reads = new Set<string>();
  readonly outputsRead = new Set<string>();
  readonly headersRead = new Set<string>();
  readonly varsUses: VarsUse[] = [];
  /** Set by a use of `steps` that names no step. */
  anyOutputRead = false;

  constructor(
    readonly templates: Templates,
    /** Absent when the document was checked before, and the costlier checks can be left out. */
    readonly options: CheckOptions | undefined,
    readonly stepIds: ReadonlySet<string>,
    /** Whether text is taken as it stands, and not as Liquid. */
    readonly literal = false,
    readonly variables: readonly string[] = OF_WORKFLOWS,
  ) {
    resetBudget('compile');
  }
}

interface Usage {
  reads?: Set<string>;
  varies: boolean;
  outer?: Usage;
}

const NO_SCOPE = {} as Scope;

const asFailure = (error: unknown, code: string): StepFailure =>
  error instanceof StepFailure ? error : new StepFailure(code, messageOf(error));

/** A place in a document: it knows which variables exist there, and takes the problems found there. */
export class Location {
  constructor(
    readonly compilation: Compilation,
    readonly path: Path = [],
    private readonly locals: readonly LocalVariable[] = [],
    private readonly usage?: Usage,
  ) {}

  get compile(): Templates {
    return this.compilation.templates;
  }

  at(...keys: PropertyKey[]): Location {
    return new Location(this.compilation, [...this.path, ...keys], this.locals, this.usage);
  }

  seeing(...locals: LocalVariable[]): Location {
    return new Location(this.compilation, this.path, [...this.locals, ...locals], this.usage);
  }

  report(code: string, message: string): void {
    const { findings } = this.compilation;
    if (findings.length < MOST_PROBLEMS) findings.push({ path: this.path, code, message });
  }

  hasTokens(text: string): boolean {
    return !this.compilation.literal && (text.includes('{{') || text.includes('{%'));
  }

  /** Marks what is being compiled as something to work out at run time. */
  varies(member?: string): void {
    for (let usage = this.usage; usage; usage = usage.outer) {
      usage.varies = true;
      if (member) usage.reads?.add(member);
    }
    if (member) this.compilation.reads.add(member);
  }

  /** Records the use of a variable, given with as much of its path as is fixed. */
  use([name = '', step, member]: readonly string[]): void {
    const { variables } = this.compilation;
    if (!variables.includes(name)) {
      throw new StepFailure('unknown_variable', `There is no variable ${quote(name)}.${suggestion(name, variables)}`);
    }
    if (name in LOCALS && !this.locals.includes(name as LocalVariable)) {
      throw new StepFailure('unknown_variable', `"${name}" exists only ${LOCALS[name as LocalVariable]}.`);
    }
    this.varies(name.endsWith('_timestamp') ? 'now' : name);
    if (name === 'subject' && step !== 'id') this.useAttribute(step);
    if (name === 'steps') this.useStep(step, member);
    if (name === 'headers' && step !== undefined) this.compilation.headersRead.add(step);
  }

  /** Records what is asked of a variable that has no default. Only those of the workspace can be known beforehand. */
  asks([name, ...keys]: readonly string[], need: Need): void {
    if (name === 'vars') this.compilation.varsUses.push({ path: this.path, keys, need });
  }

  /** Compiles one part of an expression. A part without tokens is worked out now, so its faults show on publishing. */
  part<T>(build: (location: Location) => Render<T>): Render<T> {
    const usage: Usage = { varies: false, outer: this.usage };
    const known = this.compilation.findings.length;
    try {
      const render = build(new Location(this.compilation, this.path, this.locals, usage));
      if (usage.varies || this.compilation.findings.length > known) return render;
      const value = render(NO_SCOPE);
      return () => value;
    } catch (error) {
      const failure = asFailure(error, 'bad_template');
      this.report(failure.code, failure.message);
      return () => {
        throw failure;
      };
    }
  }

  expression<T>(build: (location: Location) => Render<T>): Expression<T> {
    const reads = new Set<string>();
    const render = new Location(this.compilation, this.path, this.locals, { reads, varies: false }).part(build);
    return {
      reads,
      evaluate(scope): Evaluated<T> {
        resetBudget('evaluate');
        try {
          return { ok: true, value: render(scope) };
        } catch (error) {
          const { code, message } = asFailure(error, 'bad_template');
          return { ok: false, code, message };
        }
      },
    };
  }

  private useAttribute(name: string | undefined): void {
    this.compilation.reads.add('attributes');
    // Liquid answers these for the subject as a whole.
    this.varies(name === undefined || COMPUTED_MEMBERS.includes(name) ? 'subject.*' : `subject.${name}`);
  }

  private useStep(step: string | undefined, member: string | undefined): void {
    const { compilation } = this;
    if (step === undefined) {
      compilation.anyOutputRead = true;
    } else if (!compilation.stepIds.has(step)) {
      const dashed = [...compilation.stepIds].find((id) => id.startsWith(`${step}-`));
      const advice = dashed ? ` Write steps["${dashed}"].` : suggestion(step, compilation.stepIds);
      throw new StepFailure('unknown_step', `There is no step ${quote(step)}.${advice}`);
    } else if (member === undefined || member === 'output') {
      compilation.outputsRead.add(step);
    } else if (member !== 'status') {
      throw new StepFailure('unknown_variable', `A step has "status" and "output", not ${quote(member)}.`);
    }
  }
}
