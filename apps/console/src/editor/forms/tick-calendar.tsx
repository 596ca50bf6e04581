import { ActionIcon, Group, Text, VisuallyHidden } from '@mantine/core';
import type { OccurrencesRequest } from '@morrow/client';
import { ChevronLeft, ChevronRight } from 'lucide-react';
import { type ReactNode, useState } from 'react';
import { counted, HOUR_MS } from '../../components/format.js';
import { usePreview } from '../use-preview.js';
import { dayIn, monthAfter, weeksOf } from './month.js';

/** Enough for a month of hours. */
const MOST_TICKS = 800;
/** No zone is further ahead of UTC. */
const AHEAD_MS = 15 * HOUR_MS;
const WEEKDAYS = ['Monday', 'Tuesday', 'Wednesday', 'Thursday', 'Friday', 'Saturday', 'Sunday'];
const monthName = new Intl.DateTimeFormat('en', { month: 'long', year: 'numeric', timeZone: 'UTC' });

interface TickCalendarProps {
  request: Omit<OccurrencesRequest, 'count' | 'after'>;
  /** The day of the next tick, whose month it shows at first. */
  firstDay: string;
}

/** The coming ticks of a schedule, a month at a time, on the days of its own zone. */
export function TickCalendar({ request, firstDay }: TickCalendarProps): ReactNode {
  const [ahead, setAhead] = useState(0);
  const month = monthAfter(firstDay.slice(0, 7), ahead);
  const after = ahead === 0 ? undefined : new Date(Date.parse(`${month}-01`) - AHEAD_MS).toISOString();
  const { data, isCurrent } = usePreview('POST /v1/time/occurrences', {
    body: { ...request, after, count: MOST_TICKS },
  });
  const ticks = (isCurrent && data?.occurrences) || [];
  const lastKnown = ticks.length === MOST_TICKS ? dayIn(ticks.at(-1)?.local) : undefined;
  const title = monthName.format(Date.parse(`${month}-01`));

  function cell(day: string, index: number): ReactNode {
    const own = ticks.filter(({ local }) => dayIn(local) === day);
    const isLeft = own.length === 0 && ticks.some(({ movedFrom }) => dayIn(movedFrom) === day);
    const count = `${day === lastKnown ? 'at least ' : ''}${counted(own.length, 'tick')}`;
    const said = isLeft ? 'a day off, from which a tick moves' : own.length > 0 ? count : undefined;
    return (
      <td
        key={index}
        title={said}
        data-tick={own.length > 0 || undefined}
        data-left={isLeft || undefined}
        data-unknown={(lastKnown && day > lastKnown) || undefined}
      >
        {Number(day.slice(8))}
        {said && <VisuallyHidden>: {said}</VisuallyHidden>}
      </td>
    );
  }

  return (
    <div>
      <Group justify="space-between" mt={6}>
        <ActionIcon
          variant="default"
          size={32}
          aria-label="Earlier month"
          disabled={ahead === 0}
          onClick={() => setAhead(ahead - 1)}
        >
          <ChevronLeft size={15} />
        </ActionIcon>
        <Text fw={600}>{title}</Text>
        <ActionIcon variant="default" size={32} aria-label="Later month" onClick={() => setAhead(ahead + 1)}>
          <ChevronRight size={15} />
        </ActionIcon>
      </Group>
      <table className="tick-calendar" aria-label={`Ticks in ${title}`} aria-busy={!isCurrent}>
        <thead>
          <tr>
            {WEEKDAYS.map((name) => (
              <th key={name} scope="col" abbr={name}>
                {name.slice(0, 2)}
              </th>
            ))}
          </tr>
        </thead>
        <tbody>
          {weeksOf(month).map((week, row) => (
            <tr key={row}>{week.map((day, index) => (day ? cell(day, index) : <td key={index} />))}</tr>
          ))}
        </tbody>
      </table>
      {lastKnown && lastKnown.slice(0, 7) <= month && (
        <Text size="xs" c="dimmed">
          Only {MOST_TICKS} ticks are worked out, and they reach to {lastKnown}.
        </Text>
      )}
    </div>
  );
}
