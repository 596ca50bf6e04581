import { Injectable } from '@nestjs/common';
import { Catalog, VersionEntity, type Audit, type Change, type WorkflowRow } from '@morrow/catalog';
import { Database } from '@morrow/database';
import { listenedFor } from '@morrow/engine';
import { Bus } from '@morrow/messaging';
import { Problem, type Conditions } from '@morrow/service';
import { AcceptanceClock } from '../events/acceptance.clock.js';
import { compileStored, draftOptions, isSameDocument, readDefinition, type Definition } from './document.js';
import type { WorkflowSwitch } from './workflows.schema.js';
import {
  blankRow,
  documentsNaming,
  findOrStartWorkflow,
  findVersion,
  findWorkflow,
  isPublished,
  isSaved,
  stateOf,
  writeWorkflow,
  type SavedWorkflow,
  type WorkflowId,
} from './workflows.store.js';

/** A change is safe once committed. The wait only lets the caller's next read see its effects, so it may give up. */
const RESOLVER_WAIT_MS = 2000;

/** A request to change one workflow. */
export interface Write {
  id: WorkflowId;
  audit: Audit;
  conditions: Conditions;
}

const switched = (row: SavedWorkflow, enabled: boolean, { now }: Change): SavedWorkflow =>
  enabled ? { ...row, enabled, enabledAt: now, pruned: false } : { ...row, enabled };

async function findToChange({ tx }: Change, { id, conditions }: Write): Promise<SavedWorkflow> {
  const row = await findWorkflow(tx, id);
  conditions.demand(stateOf(row));
  return row;
}

/** Saves, publishes, switches and deletes workflows. */
@Injectable()
export class LifecycleService {
  constructor(
    private readonly catalog: Catalog,
    private readonly database: Database,
    private readonly bus: Bus,
    private readonly clock: AcceptanceClock,
  ) {}

  async save({ id, audit, conditions }: Write, source: string, publish: boolean): Promise<SavedWorkflow> {
    const options = await this.catalog.checkOptions(id.workspace);
    const definition = readDefinition(id.name, source, publish ? options : draftOptions(options));
    return this.change(async (change) => {
      const before = await findOrStartWorkflow(change, id);
      conditions.demand(isSaved(before) ? stateOf(before) : undefined);
      const savedAt = before.draftSource === source ? before.savedAt : change.now;
      const row = { ...before, draftSource: source, draftDocument: definition.document, savedAt };
      await writeWorkflow(change.tx, row);
      if (publish) return this.publishDraft(change, row, definition, audit);
      await audit.record(change.tx);
      return row;
    });
  }

  async publish(write: Write): Promise<SavedWorkflow> {
    const { id, audit } = write;
    const options = await this.catalog.checkOptions(id.workspace);
    return this.change(async (change) => {
      const row = await findToChange(change, write);
      return this.publishDraft(change, row, readDefinition(id.name, row.draftSource, options), audit);
    });
  }

  switchWorkflow(write: Write, { enabled, pruned }: WorkflowSwitch): Promise<SavedWorkflow> {
    return this.change(async (change) => {
      const before = await findToChange(change, write);
      // What a person has switched off stays off, whatever becomes of its file.
      const row = { ...before, pruned: !enabled && pruned === true && (before.enabled || before.pruned) };
      await write.audit.record(change.tx, { details: { enabled, pruned } });
      if (row.enabled !== enabled) return this.release(change, switched(row, enabled, change));
      await writeWorkflow(change.tx, row);
      return row;
    });
  }

  switchStep(write: Write, step: string, enabled: boolean): Promise<SavedWorkflow> {
    const { id, audit } = write;
    return this.catalog.change(async (change) => {
      const { tx, revision } = change;
      const before = await findToChange(change, write);
      const others = before.disabledSteps.filter((other) => other !== step);
      // A step that is gone from the newest version may still lie ahead of older runs.
      const documents = [before.draftDocument, ...(await documentsNaming(tx, before, step))];
      if (!before.disabledSteps.includes(step) && !documents.some((text) => compileStored(text).stepsById.has(step))) {
        throw new Problem(404, 'not_found', `The workflow "${id.name}" has no step "${step}".`);
      }
      const row = { ...before, disabledSteps: enabled ? others : [...others, step].sort(), revision };
      await writeWorkflow(tx, row);
      await audit.record(tx, { target: id.name, details: { step, enabled } });
      return row;
    });
  }

  async delete(write: Write): Promise<void> {
    const { id, audit } = write;
    await this.catalog.change(async (change) => {
      const { version } = await findToChange(change, write);
      await audit.record(change.tx);
      await this.release(change, blankRow(id, version, change));
      this.bus.send(change.tx, 'commands', [
        { kind: 'cancel-runs', workspace: id.workspace, at: this.clock.now(), of: { workflow: id.name } },
      ]);
    });
    await this.resolverCaughtUp(id.workspace);
  }

  private async publishDraft(
    change: Change,
    before: SavedWorkflow,
    definition: Definition,
    audit: Audit,
  ): Promise<SavedWorkflow> {
    const back = before.pruned ? await this.release(change, switched(before, true, change)) : before;
    const row = await this.addVersion(change, back, definition);
    const details = { version: row.version, isNew: row.version > before.version, enabled: before.pruned || undefined };
    await audit.record(change.tx, { action: 'workflow.publish', details });
    return row;
  }

  private async addVersion(change: Change, row: SavedWorkflow, definition: Definition): Promise<SavedWorkflow> {
    const { tx, now } = change;
    const { source, document, workflow } = definition;
    const newest = await findVersion(tx, row, row.version);
    if (newest && isSameDocument(newest.document, document)) return row;
    const version = row.version + 1;
    await tx.manager.insert(VersionEntity, {
      workspace: row.workspace,
      name: row.name,
      version,
      source,
      document,
      publishedAt: now,
    });
    return this.release(change, {
      ...row,
      version,
      publishedAt: now,
      firstPublishedAt: row.firstPublishedAt ?? now,
      enabledAt: isPublished(row) ? row.enabledAt : now,
      listensFor: listenedFor(workflow, row.listensFor),
    });
  }

  /** Makes a change known to every service. The command commits with it, so no crash leaves a schedule behind. */
  private async release<Row extends WorkflowRow>({ tx, revision, now }: Change, row: Row): Promise<Row> {
    await writeWorkflow(tx, { ...row, revision });
    this.bus.send(tx, 'commands', [{ kind: 'sync-schedule', workspace: row.workspace, workflow: row.name, at: now }]);
    return { ...row, revision };
  }

  private async change(work: (change: Change) => Promise<SavedWorkflow>): Promise<SavedWorkflow> {
    const { row, released } = await this.catalog.change(async (change) => {
      const row = await work(change);
      return { row, released: isPublished(row) && row.revision === change.revision };
    });
    if (released && compileStored(row.draftDocument).trigger.kind === 'schedule')
      await this.resolverCaughtUp(row.workspace);
    return row;
  }

  private async resolverCaughtUp(workspace: string): Promise<void> {
    await this.bus.caughtUp('commands', workspace, AbortSignal.timeout(RESOLVER_WAIT_MS));
  }
}
