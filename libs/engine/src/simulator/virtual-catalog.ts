import type { JsonObject } from '@morrow/json';
import type { Instant, TimeSettings } from '@morrow/time';
import { compileWorkflow, documentText, type Workflow, type WorkflowDocument } from '@morrow/workflow';
import { listenedFor, type Pause, type PublishedWorkflow, type Workspace } from '../workspace.js';

/** The workflows of a scenario, as they are published, switched and deleted. */
export class VirtualCatalog {
  workspace: Workspace;
  private readonly versions = new Map<string, { text: string; workflow: Workflow }[]>();

  constructor(settings: TimeSettings, vars: JsonObject) {
    this.workspace = { name: 'default', settings, vars, changedAt: 0, workflows: new Map() };
  }

  version(name: string, version: number): Workflow | undefined {
    return this.versions.get(name)?.[version - 1]?.workflow;
  }

  textOf(name: string): string | undefined {
    return this.versions.get(name)?.at(-1)?.text;
  }

  publish(document: WorkflowDocument, now: Instant): void {
    const { name } = document;
    const text = documentText(document);
    const before = this.workspace.workflows.get(name);
    if (before && this.textOf(name) === text) return;
    const workflow = compileWorkflow(document);
    const versions = this.versions.get(name) ?? [];
    this.versions.set(name, versions);
    const version = versions.push({ text, workflow });
    this.set(name, {
      ...(before ?? {
        firstVersion: version,
        firstPublishedAt: now,
        enabled: true,
        enabledAt: now,
        disabledSteps: new Set(),
      }),
      workflow,
      version,
      publishedAt: now,
      listensFor: listenedFor(workflow, before?.listensFor ?? []),
    });
  }

  toggle({ workflow, step }: { workflow: string; step?: string }, enabled: boolean, now: Instant): void {
    const before = this.workspace.workflows.get(workflow);
    if (!before) return;
    if (step === undefined) {
      return this.set(workflow, { ...before, enabled, enabledAt: enabled && !before.enabled ? now : before.enabledAt });
    }
    const others = [...before.disabledSteps].filter((id) => id !== step);
    this.set(workflow, { ...before, disabledSteps: new Set(enabled ? others : [...others, step]) });
  }

  remove(name: string): void {
    this.set(name, undefined);
  }

  putPause(pause: Pause): void {
    const pauses = new Map(this.workspace.pauses?.map((each) => [each.id, each])).set(pause.id, pause);
    this.workspace = { ...this.workspace, pauses: [...pauses.values()] };
  }

  private set(name: string, published: PublishedWorkflow | undefined): void {
    const workflows = new Map(this.workspace.workflows);
    if (published) workflows.set(name, published);
    else workflows.delete(name);
    this.workspace = { ...this.workspace, workflows };
  }
}
