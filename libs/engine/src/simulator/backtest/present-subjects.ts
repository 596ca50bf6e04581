import type { Entry } from '../../state/source.js';
import type { Records } from './records.js';

const AT_ONCE = 200;
const SUBJECT_BYTES = 150;

/** The stored subjects, fetched as decisions ask for them. Until then it answers "nothing", and `isMissing` says so. */
export class PresentSubjects {
  /** Roughly what it holds. */
  bytes = 0;
  private readonly known = new Map<string, string | undefined>();
  private readonly pages = new Map<string, readonly Entry[]>();
  private readonly missing = new Set<string>();
  private missingPage?: [after: string, limit: number];
  private readonly expected = new Set<string>();

  /** If no workflow reads attributes, a subject is as good as its id. */
  constructor(
    private readonly records: Records,
    private readonly areRead: boolean,
  ) {}

  get isMissing(): boolean {
    return this.missing.size > 0 || this.missingPage !== undefined;
  }

  /** It will come along with one that is asked for. */
  expect(id: string): void {
    if (this.areRead && !this.known.has(id)) this.expected.add(id);
  }

  get(id: string): string | undefined {
    if (this.areRead && !this.known.has(id)) this.missing.add(id);
    return this.known.get(id);
  }

  page(after: string, limit: number): readonly Entry[] {
    const page = this.pages.get(`${limit}/${after}`);
    if (!page) this.missingPage = [after, limit];
    return page ?? [];
  }

  async fetch(): Promise<void> {
    const { missing, missingPage } = this;
    if (missingPage) {
      const page = await this.records.subjectsAfter(...missingPage);
      const kept = page.map(([id, attributes]): Entry => [id, this.keep(id, attributes) ?? '{}']);
      this.pages.set(`${missingPage[1]}/${missingPage[0]}`, kept);
      this.missingPage = undefined;
    }
    if (missing.size === 0) return;
    for (const id of this.expected) if (missing.add(id).size >= AT_ONCE) break;
    const stored = new Map(await this.records.subjects([...missing]));
    for (const id of missing) this.keep(id, stored.get(id));
    missing.clear();
  }

  /** The first reading stands, so that a subject that changes meanwhile is the same for both sides. */
  private keep(id: string, attributes: string | undefined): string | undefined {
    if (this.known.has(id)) return this.known.get(id);
    this.expected.delete(id);
    this.known.set(id, attributes);
    this.bytes += SUBJECT_BYTES + (attributes?.length ?? 0);
    return attributes;
  }
}
