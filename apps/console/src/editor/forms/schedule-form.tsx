import { Stack } from '@mantine/core';
import { type ReactNode, useState } from 'react';
import { DAY_MS } from '../../components/format.js';
import type { Field } from '../draft/field.js';
import { hasTimeOfDay, PATTERN_KEYS, patternFor, type Repeat, repeatOf, REPEATS } from '../draft/schedule.js';
import { mappingOf } from '../draft/value.js';
import { useEditor } from '../editor.context.js';
import {
  CalendarField,
  ChoiceField,
  DefaultedField,
  DurationField,
  Fold,
  ListField,
  TextField,
  ZoneField,
} from './fields.js';
import { NextOccurrences, useOccurrences } from './occurrences.js';
import { isFormComplete } from './open-form.js';
import { useAside } from './use-aside.js';

const ON_HINTS: Partial<Record<Repeat, string>> = {
  week: 'Days of the week, such as mon, thu',
  month: 'Days of the month, such as 1, 15, last',
};

interface Part {
  schedule: Field;
  /** Offered in a `repeat`. */
  tokens?: 'liquid';
}

function Pattern({ schedule, tokens }: Part): ReactNode {
  const { settings } = useEditor();
  // Not read from the draft each time: an interval that is half typed may spell one of the words.
  const [repeat, setRepeat] = useState(repeatOf(schedule.value));
  const aside = useAside(schedule);
  const [at, on, starts] = [schedule.at('at'), schedule.at('on'), schedule.at('starts')];
  const countsFromStart = (way: Repeat): boolean => way === 'interval' || way === 'rrule';

  function choose(next: Repeat): void {
    if (!isFormComplete()) return;
    aside.keep(repeat, schedule.only(...PATTERN_KEYS).value);
    const offered = aside.get('offered');
    const tomorrow = `${new Date(Date.now() + DAY_MS).toISOString().slice(0, 10)} 09:00`;
    if (countsFromStart(next) && !starts.isSet) aside.keep('offered', tomorrow);
    setRepeat(next);
    schedule.assign({
      ...Object.fromEntries(PATTERN_KEYS.map((key) => [key, undefined])),
      ...mappingOf(aside.get(next) ?? patternFor(next)),
      ...(hasTimeOfDay(repeat) && hasTimeOfDay(next) && { at: at.value }),
      // A start that only these two needed, and that nobody has changed, goes with them.
      starts: countsFromStart(next) ? (starts.value ?? tomorrow) : starts.value === offered ? undefined : starts.value,
    });
  }

  return (
    <>
      <ChoiceField
        field={schedule.through(repeat, (next) => choose(next as Repeat))}
        label="Repeat"
        choices={REPEATS}
      />
      {repeat === 'cron' && (
        <TextField
          {...{ field: schedule.at('cron'), label: 'Cron', code: true, required: true, tokens }}
          hint="Minute, hour, day of the month, month, day of the week"
        />
      )}
      {repeat === 'rrule' && (
        <TextField
          {...{ field: schedule.at('rrule'), label: 'Rule', code: true, required: true, tokens }}
          hint="It takes its time of day from Starts"
        />
      )}
      {repeat === 'interval' && (
        <DurationField
          {...{ field: schedule.at('every'), label: 'Every', required: true, tokens }}
          hint="Such as 90 minutes or 2 weeks, counted from Starts"
        />
      )}
      {(ON_HINTS[repeat] ?? on.isSet) && <ListField field={on} label="On" hint={ON_HINTS[repeat]} tokens={tokens} />}
      {((repeat !== 'cron' && repeat !== 'rrule') || at.isSet) && (
        <TextField
          {...{ field: at, label: 'At', tokens }}
          placeholder={repeat === 'hour' ? ':00' : repeat === 'interval' ? 'As in Starts' : '00:00'}
        />
      )}
      <div className="halves">
        <TextField field={starts} label="Starts" placeholder="e.g. 2027-03-01" tokens={tokens} />
        <TextField field={schedule.at('ends')} label="Ends" placeholder="Never" tokens={tokens} />
      </div>
      <ZoneField field={schedule.at('timezone')} inherited={settings.timezone} />
    </>
  );
}

function DaysOff({ schedule }: Part): ReactNode {
  const [dayOff, calendar] = [schedule.at('dayOff'), schedule.at('calendar')];
  const aside = useAside(schedule);
  // A calendar is refused where nothing uses it, as only an interval of business days does without `dayOff`.
  const countsBusinessDays = /business|work/i.test(schedule.at('every').text);
  function choose(next: unknown): void {
    if (dayOff.isSet || calendar.isSet) aside.keep('calendar', calendar.value);
    schedule.assign({ dayOff: next, calendar: next || countsBusinessDays ? aside.get('calendar') : undefined });
  }
  return (
    <>
      <ChoiceField
        field={dayOff.through(dayOff.value, choose)}
        label="On a day off"
        choices={{ '': 'Tick anyway', skip: 'Skip the tick', earlier: 'Move it earlier', later: 'Move it later' }}
      />
      {(dayOff.isSet || calendar.isSet || countsBusinessDays) && <CalendarField field={calendar} />}
    </>
  );
}

/** A trigger's schedule, or with `tokens` that of a `repeat`. */
export function ScheduleForm({ field, tokens }: { field: Field; tokens?: 'liquid' }): ReactNode {
  const schedule = field.quiet;
  const dst = schedule.at('dst').sparse;
  const [missed, grace] = [schedule.at('missed'), schedule.at('grace')];
  const defaultDst = useOccurrences(field.value).data?.defaultDst;
  const canMiss = !tokens || missed.isSet || grace.isSet;
  return (
    <>
      <Stack gap="sm">
        <Pattern schedule={schedule} tokens={tokens} />
        <DaysOff schedule={schedule} />
        <NextOccurrences schedule={field.value} problem={field.error} />
      </Stack>
      <Fold title={canMiss ? 'Missed ticks and clock changes' : 'Clock changes'} of={[missed, grace, dst]}>
        {canMiss && (
          <>
            <DurationField field={grace} label="A tick may start late by" placeholder="1 hour" />
            <DefaultedField
              field={missed}
              label="Later than that"
              choices={{ skip: 'Skip it', latest: 'Run the newest one' }}
            />
          </>
        )}
        <DefaultedField
          field={dst.at('skipped')}
          usual={defaultDst?.skipped}
          label="A time that spring skips"
          choices={{ skip: 'Has no tick', shift: 'Moves forward' }}
        />
        <DefaultedField
          field={dst.at('repeated')}
          usual={defaultDst?.repeated}
          label="A time that autumn repeats"
          choices={{ twice: 'Ticks twice', once: 'Ticks once' }}
        />
      </Fold>
    </>
  );
}
