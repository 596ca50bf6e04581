import { Controller, Param, Post } from '@nestjs/common';
import { ApiOperation, ApiTags } from '@nestjs/swagger';
import { Catalog, type Audit } from '@morrow/catalog';
import { LIMITS, newId, type MorrowEvent, type TestSamples } from '@morrow/contracts';
import { Database } from '@morrow/database';
import { answerOf } from '@morrow/engine';
import { memberTexts, parseJson, stringifyJson, type JsonObject } from '@morrow/json';
import { Bus } from '@morrow/messaging';
import {
  Accepts,
  Allow,
  Audited,
  Caller,
  jsonOf,
  keyText,
  Problem,
  RawBody,
  Returns,
  textOf,
  validate,
  type Principal,
} from '@morrow/service';
import { formatInstant, type Instant } from '@morrow/time';
import type { Workflow } from '@morrow/workflow';
import { z } from 'zod';
import { DOCUMENT_TYPES } from '../document-text.js';
import { AcceptanceClock } from '../events/acceptance.clock.js';
import { stamp } from '../events/event.reader.js';
import { readJson } from '../events/message.reader.js';
import { anyObject } from '../shapes.js';
import { checkDefinition, draftOptions, readDefinition, warningsAbout } from './document.js';
import { stepsOf } from './workflow.views.js';
import {
  checkSchema,
  documentSchema,
  testRunSchema,
  testSchema,
  type Check,
  type TestRun,
} from './workflows.schema.js';
import { findWorkflow } from './workflows.store.js';

/** The sample is read from its text, as any event is. */
const testRequest = z.strictObject({ ...testSchema.shape, event: anyObject.optional() }).prefault({});

function sampleFor({ trigger }: Workflow, text: string, now: Instant): MorrowEvent {
  const sampleType = (trigger.kind === 'schedule' ? undefined : trigger.events[0]?.event) ?? 'morrow.test';
  const reading = readJson(text, { sampleType }, 'event');
  const sample = reading.ok && reading.events[0];
  if (!sample) throw Problem.invalid(reading.ok ? [] : reading.errors);
  return stamp(sample, () => newId(now), formatInstant(now));
}

function samplesFor(workflow: Workflow, { step, responses, item }: z.output<typeof testRequest>): TestSamples {
  const answers = Object.entries(responses ?? {});
  const named = [...(step === undefined ? [] : [['step', step]]), ...answers.map(([id]) => [`responses.${id}`, id])];
  const errors = named
    .filter(([, id = '']) => !workflow.stepsById.has(id))
    .map(([path = '']) => ({ path, code: 'unknown_step', message: 'The workflow has no step with this id.' }));
  if (errors.length > 0) throw Problem.invalid(errors);
  const samples: TestSamples = {
    answers: answers.map(([id, response]) => [id, answerOf(response)]),
    item: item === undefined ? undefined : stringifyJson(item),
  };
  if (Buffer.byteLength(JSON.stringify(samples)) <= LIMITS.eventBytes) return samples;
  throw new Problem(413, 'too_large', `A test's responses and item may be ${LIMITS.eventBytes / 1024} KiB at most.`);
}

/** Tries a workflow without publishing it. */
@ApiTags('Workflows')
@Controller('v1/workflows')
export class TrialsController {
  constructor(
    private readonly catalog: Catalog,
    private readonly database: Database,
    private readonly bus: Bus,
    private readonly clock: AcceptanceClock,
  ) {}

  @Post(':name/check')
  @Allow('viewer')
  @ApiOperation({ summary: 'Check a workflow without saving it', description: 'An invalid one is a 200 too.' })
  @Accepts(documentSchema, ...DOCUMENT_TYPES)
  @Returns(checkSchema)
  async check(
    @Caller() { workspace }: Principal,
    @Param('name', { schema: keyText }) name: string,
    @RawBody() body: Buffer,
  ): Promise<Check> {
    const source = textOf(body);
    const options = await this.catalog.checkOptions(workspace);
    const checked = checkDefinition(name, source, options);
    const errors = Array.isArray(checked) ? checked : [];
    const draft = Array.isArray(checked) ? checkDefinition(name, source, draftOptions(options)) : checked;
    if (Array.isArray(draft)) return { valid: false, errors, warnings: [], steps: [] };
    const current = (await this.catalog.latest()).get(workspace);
    const published = current?.workflows.get(name);
    return {
      valid: errors.length === 0,
      errors,
      warnings: warningsAbout(source, draft.document, current?.vars),
      document: parseJson(draft.document) as JsonObject,
      steps: stepsOf(draft.workflow, [...(published?.disabledSteps ?? [])]),
    };
  }

  @Post(':name/test')
  @Allow('admin')
  @ApiOperation({ summary: 'Start a test run of the draft', description: 'It does not wait, and sends only if asked.' })
  @Accepts(testSchema, 'application/json')
  @Returns(testRunSchema, 202)
  async test(
    @Caller() { workspace }: Principal,
    @Param('name', { schema: keyText }) name: string,
    @RawBody() body: Buffer,
    @Audited('workflow.test') audit: Audit,
  ): Promise<TestRun> {
    const request = validate(testRequest, jsonOf(body));
    const { step, send = false, document: given } = request;
    const texts = memberTexts(textOf(body));
    const source =
      (typeof given === 'string' ? given : texts.get('document')) ??
      (await this.database.transaction((tx) => findWorkflow(tx, { workspace, name }))).draftSource;
    const options = await this.catalog.checkOptions(workspace);
    const { document, workflow } = readDefinition(name, source, send ? options : draftOptions(options));
    const samples = samplesFor(workflow, request);

    const at = this.clock.now();
    const event = sampleFor(workflow, texts.get('event') ?? '{}', at);
    const run = newId(at);
    this.bus.demandRoom('commands', workspace);
    await this.database.transaction(async (tx) => {
      await audit.record(tx, { details: { run, step, send } });
      this.bus.send(tx, 'commands', [{ kind: 'test', workspace, at, run, document, step, event, send, samples }]);
    });
    return { run };
  }
}
