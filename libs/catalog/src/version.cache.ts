import { parseJson } from '@morrow/json';
import { compileWorkflow, type Workflow, type WorkflowDocument } from '@morrow/workflow';

const CAPACITY = 2000;

export interface VersionId {
  workspace: string;
  name: string;
  version: number;
}

const keyOf = ({ workspace, name, version }: VersionId): string => `${workspace}/${name}/${version}`;

/** Compiled versions. A version never changes, so an entry leaves only to make room, the least recently used first. */
export class VersionCache {
  readonly #workflows = new Map<string, Workflow>();

  get(id: VersionId): Workflow | undefined {
    const key = keyOf(id);
    const workflow = this.#workflows.get(key);
    if (workflow && this.#workflows.delete(key)) this.#workflows.set(key, workflow);
    return workflow;
  }

  compile(id: VersionId, document: string): Workflow {
    const workflow = this.get(id) ?? compileWorkflow(parseJson(document) as unknown as WorkflowDocument);
    this.#workflows.set(keyOf(id), workflow);
    for (const oldest of this.#workflows.keys()) {
      if (this.#workflows.size <= CAPACITY) break;
      this.#workflows.delete(oldest);
    }
    return workflow;
  }
}
