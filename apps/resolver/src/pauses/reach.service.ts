import { Injectable } from '@nestjs/common';
import { Catalog } from '@morrow/catalog';
import { Database } from '@morrow/database';
import { covers, LATER_WORKFLOW, lineageOf, MAIL_ENDPOINT, type PauseScope, type Workspace } from '@morrow/engine';
import { Problem } from '@morrow/service';
import { isAction, type Step, type Workflow } from '@morrow/workflow';
import { waitView } from '../waits/wait.view.js';
import { WaitsService } from '../waits/waits.service.js';
import { findWaits } from '../waits/waits.store.js';
import type { Preview } from './pause.schema.js';

export const EXAMPLES = 10;

/** An endpoint is known only when its action is rendered, so each action of its kind may call it. */
function mayHold(scope: PauseScope, workflow: Workflow, step: Step): boolean {
  const { endpoint } = scope;
  if (endpoint !== undefined)
    return step.kind === (endpoint === MAIL_ENDPOINT ? 'email' : endpoint.startsWith('topic ') ? 'kafka' : 'http');
  const switches = { workflow: workflow.name, version: 0, steps: lineageOf(step).map(({ id }) => id) };
  return isAction(step.kind) && covers(scope, { workflow: workflow.name, step: step.id, switches });
}

/** What a pause could hold. */
@Injectable()
export class Reach {
  constructor(
    private readonly database: Database,
    private readonly catalog: Catalog,
    private readonly waits: WaitsService,
  ) {}

  /** A misspelt name would hold nothing, while the operator believes otherwise. Runs of any version may still wait. */
  async demandAny({ name, workflows }: Workspace, scope: PauseScope): Promise<void> {
    const { workflow, step } = scope;
    if (workflow === undefined || (workflow === LATER_WORKFLOW && step === undefined)) return;
    const published = workflows.get(workflow);
    if (!published) throw new Problem(404, 'not_found', `There is no published workflow "${workflow}".`);
    if (step === undefined) return;
    let isKnown = false;
    for (let version = published.version; version >= published.firstVersion; version--) {
      const compiled = await this.catalog.version(this.database, name, workflow, version);
      if (compiled.allSteps.some((each) => mayHold(scope, compiled, each))) return;
      isKnown ||= compiled.stepsById.has(step);
    }
    if (!isKnown) throw new Problem(404, 'not_found', `The workflow "${workflow}" has no step "${step}".`);
    const message = `The step "${step}" is no action and holds none. Pause the action that it leads to.`;
    throw Problem.invalid([{ path: 'step', code: 'no_action', message }]);
  }

  /** The waits that come before an action which the pause may hold, or are that action's own. */
  async waitsAhead({ name, workflows }: Workspace, scope: PauseScope): Promise<Pick<Preview, 'count' | 'examples'>> {
    const found: Pick<Preview, 'count' | 'examples'> = { count: 0, examples: [] };
    const add = async (count: number, filter: PauseScope): Promise<void> => {
      found.count += count;
      const room = count > 0 ? EXAMPLES - found.examples.length : 0;
      if (room > 0)
        found.examples.push(...(await findWaits(this.database, { ...filter, workspace: name }, room)).map(waitView));
    };
    if ((scope.step ?? scope.endpoint) === undefined) {
      await add((await this.waits.forecast(name, { ...scope, hours: 1 })).waiting, scope);
      return found;
    }
    for (const workflow of scope.workflow === undefined ? [...workflows.keys(), LATER_WORKFLOW] : [scope.workflow]) {
      const newest = workflows.get(workflow)?.workflow;
      const last = newest ? newest.allSteps.findLastIndex((step) => mayHold(scope, newest, step)) : 0;
      if (last < 0 && scope.workflow === undefined) continue;
      for (const { step, count } of (await this.waits.forecast(name, { workflow, hours: 1 })).steps ?? []) {
        // Where the newest version lacks either step, their order is not known.
        if (last < 0 || (newest?.stepsById.get(step)?.ordinal ?? 0) <= last) await add(count, { workflow, step });
      }
    }
    return found;
  }
}
