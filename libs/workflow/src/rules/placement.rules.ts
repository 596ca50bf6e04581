import type { Finding, Path, Reporter } from '../document/problem.js';
import type { WorkflowDocument } from '../workflow.schema.js';
import { checkRedirects } from './redirect.rules.js';
import { checkStructure } from './structure.rules.js';

class Findings implements Reporter<Findings> {
  constructor(
    readonly all: Finding[] = [],
    private readonly path: Path = [],
  ) {}

  at(...keys: PropertyKey[]): Findings {
    return new Findings(this.all, [...this.path, ...keys]);
  }

  report(code: string, message: string): void {
    this.all.push({ path: this.path, code, message });
  }
}

/** For an editor: what is wrong with where the steps stand. It compiles nothing, and the document need not be complete. */
export function placementFindings(document: WorkflowDocument): Finding[] {
  const findings = new Findings();
  checkStructure(findings, document.steps);
  checkRedirects(findings, document);
  return findings.all;
}
