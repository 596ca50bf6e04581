import { SegmentedControl } from '@mantine/core';
import type { Forecast } from '@morrow/client';
import type { UseQueryResult } from '@tanstack/react-query';
import type { ReactNode } from 'react';
import { useAddress } from '../api/address.js';
import { Loaded } from '../components/loaded.js';
import { Section } from '../components/page.js';
import { Chart } from './chart.js';

type Hours = Forecast['hours'];

/** The viewer's days. */
function byDay(hours: Hours): Hours {
  const days = new Map<string, Hours[number]>();
  for (const { at, count } of hours) {
    const date = new Date(at).toDateString();
    const day = days.get(date) ?? { at, count: 0 };
    days.set(date, { at: day.at, count: day.count + count });
  }
  return [...days.values()].slice(0, 30);
}

export function FallingDue({ forecast }: { forecast: UseQueryResult<Forecast> }): ReactNode {
  const { query, setQuery } = useAddress();
  const hourly = query.ahead !== 'days';
  const span = hourly ? '48 hours' : '30 days';
  return (
    <Section
      title="Falling due"
      description={`Waits by the ${hourly ? 'hour in' : 'day on'} which they end.`}
      actions={
        <SegmentedControl
          size="xs"
          aria-label="Ahead"
          data={['48 hours', '30 days']}
          value={span}
          onChange={(chosen) => setQuery({ ahead: chosen === '30 days' ? 'days' : undefined })}
        />
      }
    >
      <Loaded result={forecast}>
        {({ hours }) => (
          <Chart
            label="Waits falling due"
            kind="bars"
            bucket={hourly ? 'hour' : 'day'}
            points={hourly ? hours.slice(0, 48) : byDay(hours)}
            series={[{ name: 'Waits', color: 'indigo-6', valueOf: ({ count }) => count }]}
            empty={`Nothing falls due in the next ${span}.`}
          />
        )}
      </Loaded>
    </Section>
  );
}
