import { Injectable } from '@nestjs/common';
import { Catalog, countByVersion, VersionEntity, type VersionRow } from '@morrow/catalog';
import { Database } from '@morrow/database';
import { parseJson, type JsonObject } from '@morrow/json';
import { decodeCursor, keyText, Problem, toPage, type Page, type PageQuery } from '@morrow/service';
import { formatInstant, type TimeSettings } from '@morrow/time';
import { describeTrigger, type Workflow, type WorkflowDocument } from '@morrow/workflow';
import { Between } from 'typeorm';
import { compileStored, isSameDocument, warningsAbout } from './document.js';
import {
  versionNumber,
  type DefinitionView,
  type Detail,
  type StepView,
  type Summary,
  type VersionSummary,
  type VersionView,
} from './workflows.schema.js';
import {
  findVersion,
  findWorkflow,
  listWorkflows,
  type SavedWorkflow,
  type SummaryRow,
  type WorkflowId,
} from './workflows.store.js';

/** Each row brings two whole documents, so a page of workflows may be shorter than was asked. */
const MOST_WORKFLOWS_A_PAGE = 200;

export const stepsOf = (workflow: Workflow, disabled: readonly string[]): StepView[] =>
  workflow.allSteps.flatMap(({ id, kind, sentence, parent }) =>
    kind === 'collect' ? [] : { id, kind, sentence, parent: parent?.id, enabled: !disabled.includes(id) },
  );

const definitionOf = (source: string, document: string, disabled: readonly string[]): DefinitionView => ({
  source,
  document: parseJson(document) as JsonObject,
  steps: stepsOf(compileStored(document), disabled),
});

const versionSummaryOf = ({ version, publishedAt }: VersionRow): VersionSummary => ({
  version,
  publishedAt: formatInstant(publishedAt),
});

const versionOf = (row: VersionRow, disabled: readonly string[]): VersionView => ({
  ...versionSummaryOf(row),
  ...definitionOf(row.source, row.document, disabled),
});

function summaryOf(row: SummaryRow, settings: TimeSettings | undefined): Summary {
  const { name, enabled, version, publishedAt, savedAt, document, draftDocument } = row;
  const shown = parseJson(document ?? draftDocument) as unknown as WorkflowDocument;
  return {
    name,
    description: shown.description,
    trigger: shown.trigger,
    triggerSentence: describeTrigger(shown, settings),
    enabled,
    version,
    publishedAt: publishedAt === null ? null : formatInstant(publishedAt),
    savedAt: formatInstant(savedAt),
    unpublishedChanges: document === null || !isSameDocument(document, draftDocument),
  };
}

/** Workflows and their versions as the API shows them. */
@Injectable()
export class WorkflowViews {
  constructor(
    private readonly catalog: Catalog,
    private readonly database: Database,
  ) {}

  async list(workspace: string, query: PageQuery): Promise<Page<Summary>> {
    const limit = Math.min(query.limit, MOST_WORKFLOWS_A_PAGE);
    const rows = await listWorkflows(this.database, workspace, decodeCursor(query.cursor, keyText) ?? '', limit + 1);
    const settings = (await this.catalog.latest()).get(workspace)?.settings;
    return toPage(
      rows.map((row) => summaryOf(row, settings)),
      limit,
      ({ name }) => name,
    );
  }

  find(id: WorkflowId): Promise<SavedWorkflow> {
    return this.database.transaction((tx) => findWorkflow(tx, id));
  }

  async detailOf(row: SavedWorkflow): Promise<Detail> {
    const { disabledSteps } = row;
    const newest = await this.database.transaction((tx) => findVersion(tx, row, row.version));
    const workspace = (await this.catalog.latest()).get(row.workspace);
    const counts = await countByVersion(this.database, row.workspace, row.name);
    return {
      ...summaryOf(
        { ...row, version: newest?.version ?? null, document: newest?.document ?? null },
        workspace?.settings,
      ),
      pruned: row.pruned,
      disabledSteps,
      draft: definitionOf(row.draftSource, row.draftDocument, disabledSteps),
      published: newest && versionOf(newest, disabledSteps),
      waitingRuns: counts.filter(({ version }) => version >= row.firstVersion),
      warnings: warningsAbout(row.draftSource, row.draftDocument, workspace?.vars),
    };
  }

  versions(id: WorkflowId, { limit, cursor }: PageQuery): Promise<Page<VersionSummary>> {
    const before = decodeCursor(cursor, versionNumber);
    return this.database.transaction(async (tx) => {
      const { firstVersion, version } = await findWorkflow(tx, id);
      const rows = await tx.manager.find(VersionEntity, {
        select: { workspace: true, name: true, version: true, publishedAt: true },
        where: { ...id, version: Between(firstVersion, before ? before - 1 : version) },
        order: { version: 'DESC' },
        take: limit + 1,
      });
      return toPage(rows.map(versionSummaryOf), limit, (item) => item.version);
    });
  }

  version(id: WorkflowId, version: number): Promise<VersionView> {
    return this.database.transaction(async (tx) => {
      const workflow = await findWorkflow(tx, id);
      const row = await findVersion(tx, workflow, version);
      if (!row) throw new Problem(404, 'not_found', `The workflow "${id.name}" has no version ${version}.`);
      return versionOf(row, workflow.disabledSteps);
    });
  }
}
