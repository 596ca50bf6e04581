import { Center, Group, Text } from '@mantine/core';
import type { ReactNode } from 'react';
import { Bar, CartesianGrid, ComposedChart, Line, Tooltip, XAxis, YAxis } from 'recharts';

export interface Series<Point> {
  name: string;
  color: string;
  valueOf: (point: Point) => number | null;
}

interface ChartProps<Point> {
  label: string;
  kind: 'bars' | 'lines';
  points: Point[];
  /** How long each point lasts. */
  bucket: 'minute' | 'hour' | 'day';
  series: Series<Point>[];
  format?: (value: number) => string;
  empty: string;
}

const HEIGHT = 200;
const AXIS = { tickLine: false, axisLine: false, tick: { fontSize: 12, fill: 'var(--mantine-color-dimmed)' } };
const TOOLTIP = { background: 'var(--mantine-color-body)', border: '1px solid var(--line)', borderRadius: 8 };
const TIMES: Record<ChartProps<unknown>['bucket'], Intl.DateTimeFormatOptions> = {
  minute: { hour: 'numeric', minute: '2-digit' },
  hour: { weekday: 'short', hour: 'numeric', minute: '2-digit' },
  day: { month: 'short', day: 'numeric' },
};
const compact = (value: number): string => value.toLocaleString(undefined, { notation: 'compact' });
const paint = (color: string): string => `var(--mantine-color-${color})`;

export function Chart<Point extends { at: string }>(props: ChartProps<Point>): ReactNode {
  const { label, kind, points, bucket, series, format, empty } = props;
  if (
    !points.some((point) => series.some(({ valueOf }) => (kind === 'bars' ? valueOf(point) : valueOf(point) !== null)))
  ) {
    return (
      <Center h={HEIGHT}>
        <Text c="dimmed">{empty}</Text>
      </Center>
    );
  }
  const timeOf = (at: unknown): string => new Date(String(at)).toLocaleString(undefined, TIMES[bucket]);
  return (
    <>
      <ComposedChart
        responsive
        width="100%"
        height={HEIGHT}
        data={points}
        aria-label={label}
        margin={{ top: 8, right: 8 }}
      >
        <CartesianGrid vertical={false} stroke="var(--line)" />
        <XAxis dataKey="at" tickFormatter={timeOf} minTickGap={36} {...AXIS} />
        <YAxis width="auto" allowDecimals={false} tickFormatter={format ?? compact} {...AXIS} />
        <Tooltip
          labelFormatter={timeOf}
          formatter={(value) => format?.(Number(value)) ?? Number(value).toLocaleString()}
          contentStyle={TOOLTIP}
          itemStyle={{ color: 'inherit', padding: 0 }}
          isAnimationActive={false}
        />
        {series.map(({ name, color, valueOf }) => {
          const shared = { name, dataKey: valueOf, fill: paint(color), isAnimationActive: false };
          return kind === 'bars' ? (
            <Bar key={name} {...shared} stackId="all" maxBarSize={32} />
          ) : (
            <Line key={name} {...shared} stroke={paint(color)} strokeWidth={2} dot={{ r: 2 }} />
          );
        })}
      </ComposedChart>
      {series.length > 1 && (
        <Group justify="center" gap="md" mt={4}>
          {series.map(({ name, color }) => (
            <Group key={name} gap={6}>
              <span style={{ width: 8, height: 8, borderRadius: 2, background: paint(color) }} />
              <Text size="xs" c="dimmed">
                {name}
              </Text>
            </Group>
          ))}
        </Group>
      )}
    </>
  );
}
