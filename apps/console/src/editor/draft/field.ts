import type { FieldError } from '@morrow/client';
import { pathText } from '@morrow/workflow/language';
import { isWithin, memberOf, textOf, withMember, withMembers, type Key, type Mapping, type Path } from './value.js';

/** One value of the draft, with the way to change it and what the server finds wrong with it. */
export class Field {
  constructor(
    readonly value: unknown,
    /** `undefined` removes the value. */
    readonly set: (value: unknown) => void,
    private readonly problems: readonly FieldError[] = [],
    private readonly path: Path = [],
  ) {}

  get key(): string {
    return pathText(this.path);
  }

  get text(): string {
    return textOf(this.value);
  }

  get isSet(): boolean {
    return this.value !== undefined;
  }

  get error(): string | undefined {
    return this.problems.find(({ path }) => isWithin(path, this.key))?.message;
  }

  at(key: Key): Field {
    const set = (member: unknown): void => this.set(withMember(this.value, key, member));
    return new Field(memberOf(this.value, key), set, this.problems, [...this.path, key]);
  }

  /** Changes several members as one edit. */
  assign(members: Mapping): void {
    this.set(withMembers(this.value, members));
  }

  /** Some members of a mapping, as one value. */
  only(...keys: string[]): Field {
    const of = (value: unknown): Mapping => Object.fromEntries(keys.map((key) => [key, memberOf(value, key)]));
    return this.through(of(this.value), (value) => this.assign(of(value)));
  }

  /** Another value that stands in for this one, with its problems. */
  through(value: unknown, set: (value: unknown) => void): Field {
    return new Field(value, set, this.problems, this.path);
  }

  /** The same value in another shape. */
  as(read: (value: unknown) => unknown, write: (value: unknown) => unknown): Field {
    return this.through(read(this.value), (value) => this.set(write(value)));
  }

  /** A mapping or list that leaves the draft with its last member. */
  get sparse(): Field {
    const isEmpty = (value: unknown): boolean => typeof value === 'object' && Object.keys(value ?? {}).length === 0;
    return this.as(
      (value) => value,
      (value) => (isEmpty(value) ? undefined : value),
    );
  }

  /** For where something else shows the problem. */
  get quiet(): Field {
    return new Field(this.value, this.set, [], this.path);
  }
}
