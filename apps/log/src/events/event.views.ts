import { setImmediate as breathe } from 'node:timers/promises';
import { Injectable } from '@nestjs/common';
import { Catalog } from '@morrow/catalog';
import { SUBJECT_DELETED, SUBJECT_UPDATED, type EffectCode, type EventEffect } from '@morrow/contracts';
import type { Queryable } from '@morrow/database';
import { typesOf } from '@morrow/engine';
import { formatInstant } from '@morrow/time';
import { suggestion } from '@morrow/workflow';
import type { History } from '../history/history.js';
import { HistoryReader } from '../history/history.reader.js';
import { CredentialsService, raiserOf } from '../masking/credentials.service.js';
import { Mask } from '../masking/mask.js';
import type { LoggedEvent } from './event-log.reader.js';
import type { EventView } from './event-log.schema.js';
import { payloadOf } from './event.shape.js';

/** For the effects that are stored with no detail. */
const DETAILS: Partial<Record<EffectCode, string>> = {
  started: 'It started this run.',
  cancelled: "It met the run's cancelOn.",
  not_live: 'The workflow was switched off or deleted.',
  overlap: 'This run has the same overlap key, and had not ended.',
  duplicate: 'An event with this source and id had been accepted already.',
};

/** By type, for a change to a subject that reached no run. */
const NO_RUN = new Map<string, EventEffect[]>([
  [SUBJECT_UPDATED, [{ code: 'no_match', detail: 'The attributes were stored, and no wait moved.' }]],
  [SUBJECT_DELETED, [{ code: 'no_match', detail: 'The subject was deleted, and had no run to cancel.' }]],
]);

function noWorkflow(type: string, known: readonly string[]): string {
  return known.includes(type)
    ? 'No workflow listened for this type then.'
    : `No workflow listens for this type.${suggestion(type, known)}`;
}

/** The run that raised an event, and a run of each workflow that has it. */
function runsAround({ event, depth, allEffects }: LoggedEvent): string[] {
  const keepers = allEffects.filter(({ code, run }) => run && (code === 'started' || code === 'woke'));
  const runs = [...new Map(keepers.toReversed().map(({ workflow, run }) => [workflow, run])).values()];
  if (depth) runs.push(raiserOf({ eventId: event.id, eventType: event.type }));
  return runs.filter((run) => run !== undefined);
}

@Injectable()
export class EventViews {
  constructor(
    private readonly catalog: Catalog,
    private readonly reader: HistoryReader,
    private readonly credentials: CredentialsService,
  ) {}

  async of(db: Queryable, name: string, events: readonly LoggedEvent[]): Promise<EventView[]> {
    const workspace = (await this.catalog.latest()).get(name);
    const known = workspace ? [...typesOf(workspace)] : [];
    const views: EventView[] = [];
    const histories = this.reader.findEach(db, name, events.flatMap(runsAround));
    for (const logged of events) {
      const { event, acceptedAt, part } = logged;
      const values = new Set<string>();
      const withoutNamed = Mask.learning(values).event(event);
      const masks = await this.masksAround(db, logged, histories, values.size === 0 ? event.data : undefined);
      const hasRepeats = masks.length + values.size > 0;
      masks.push(Mask.hiding(values));
      const masked = hasRepeats ? masks.reduce((shown, mask) => mask.event(shown), event) : withoutNamed;
      const hidden = (text: string): string => masks.reduce((shown, mask) => mask.text(shown), text);
      const detailOf = ({ code, detail, more }: EventEffect): string => {
        if (more) return `And ${more.toLocaleString('en')} more.`;
        return code === 'no_workflow' ? noWorkflow(event.type, known) : detail ? hidden(detail) : (DETAILS[code] ?? '');
      };
      const effects = (logged.allEffects.length === 0 && NO_RUN.get(event.type)) || logged.effects;
      views.push({
        event: { ...masked, data: event.data ? payloadOf(masked.data) : undefined },
        acceptedAt: formatInstant(acceptedAt),
        effects: effects.map((effect) => ({
          workflow: effect.workflow,
          run: effect.run,
          ...effect,
          detail: detailOf(effect),
        })),
        later: part === 'later' || undefined,
      });
      await breathe();
    }
    return views;
  }

  /** They hide the credentials of the runs around an event, which `histories` gives next. */
  private async masksAround(
    db: Queryable,
    logged: LoggedEvent,
    histories: AsyncIterator<History | undefined, undefined>,
    cleanData: string | undefined,
  ): Promise<Mask[]> {
    const masks: Mask[] = [];
    for (let left = runsAround(logged).length; left > 0; left--) {
      const { value: history } = await histories.next();
      const echoes = history && (await this.credentials.of(db, history, cleanData));
      if (echoes && !echoes.isEmpty) masks.push(Mask.hiding(echoes));
    }
    return masks;
  }
}
