import { hash } from 'node:crypto';
import { Controller, Delete, Get, Param, Put } from '@nestjs/common';
import { ApiOperation, ApiTags } from '@nestjs/swagger';
import { Catalog } from '@morrow/catalog';
import { RUN_STATUSES } from '@morrow/contracts';
import type { CallAnswer, Workspace } from '@morrow/engine';
import { stringifyJson, withSortedKeys } from '@morrow/json';
import {
  Accepts,
  Allow,
  Caller,
  jsonOf,
  keyText,
  Limits,
  permits,
  Problem,
  RawBody,
  Returns,
  type Principal,
} from '@morrow/service';
import { formatInstant } from '@morrow/time';
import { callSchema, prepareCall, secretsOf } from '@morrow/workflow';
import { z } from 'zod';
import { Decider } from '../deciding/decider.service.js';
import { problemOf } from '../refusal.problem.js';

const scheduledSchema = z
  .object({ key: z.string(), run: z.string(), dueAt: z.iso.datetime(), status: z.enum(RUN_STATUSES) })
  .meta({ id: 'ScheduledCall' });
type Scheduled = z.output<typeof scheduledSchema>;

function viewOf(key: string, answer: CallAnswer, field = 'delay'): Scheduled {
  if (!answer) throw new Problem(404, 'not_found', `There is no call with the key "${key}".`);
  if (!answer.ok) throw problemOf(answer, field);
  return { key, run: answer.run, dueAt: formatInstant(answer.dueAt), status: answer.status };
}

@ApiTags('Later')
@Controller('v1/later')
export class CallsController {
  constructor(
    private readonly limits: Limits,
    private readonly catalog: Catalog,
    private readonly decider: Decider,
  ) {}

  @Put(':key')
  @Allow('scheduler')
  @ApiOperation({
    summary:
      'Schedule one action, or one that recurs. The same body again changes nothing; another replaces it while it waits',
    description: 'After a cancel, any body starts anew. A call that uses a secret needs the role admin.',
  })
  @Accepts(callSchema)
  @Returns(scheduledSchema)
  async put(
    @Caller() caller: Principal,
    @Param('key', { schema: keyText }) key: string,
    @RawBody() bytes: Buffer,
  ): Promise<Scheduled> {
    const body = jsonOf(bytes) ?? {};
    const { workspace } = caller;
    const [options, workspaces] = await Promise.all([this.catalog.checkOptions(workspace), this.catalog.latest()]);
    const mayUseSecrets = permits(caller, 'admin');
    // Checking the names would tell others which secrets there are.
    const prepared = prepareCall(body, mayUseSecrets ? options : { ...options, secrets: undefined });
    if (!prepared.ok) throw Problem.invalid(prepared.errors);
    const { timing, schedule, request, retry, throttle } = prepared;
    if (!mayUseSecrets && secretsOf(request).length > 0) {
      throw new Problem(403, 'forbidden', `A call that uses a secret needs the role admin, not ${caller.role}.`);
    }
    await this.admit(workspaces.get(workspace), key);
    const call = {
      // Some languages write a map's keys in another order each time, and that is still the same body.
      fingerprint: hash('sha256', stringifyJson(withSortedKeys(body)), 'base64url'),
      timing,
      schedule,
      action: { request, retry, throttle },
    };
    return viewOf(key, await this.decider.commitOne({ kind: 'putCall', workspace, key, call }), schedule && 'schedule');
  }

  /** A key that is in use adds no run. */
  private async admit(workspace: Workspace | undefined, key: string): Promise<void> {
    if (!workspace) return;
    await this.limits.demandRate(workspace, 1);
    const refusal = await this.limits.objectToRuns(workspace, 1);
    if (!refusal) return;
    const before = await this.decider.commitOne({ kind: 'readCall', workspace: workspace.name, key });
    if (!before?.ok || before.status === 'cancelled') throw refusal;
  }

  @Get(':key')
  @Allow('viewer', 'scheduler')
  @ApiOperation({ summary: 'Read the call with a key' })
  @Returns(scheduledSchema)
  async read(@Caller() { workspace }: Principal, @Param('key', { schema: keyText }) key: string): Promise<Scheduled> {
    return viewOf(key, await this.decider.commitOne({ kind: 'readCall', workspace, key }));
  }

  @Delete(':key')
  @Allow('scheduler')
  @ApiOperation({ summary: 'Cancel a call that waits or recurs' })
  @Returns(scheduledSchema)
  async cancel(@Caller() { workspace }: Principal, @Param('key', { schema: keyText }) key: string): Promise<Scheduled> {
    return viewOf(key, await this.decider.commitOne({ kind: 'cancelCall', workspace, key }));
  }
}
