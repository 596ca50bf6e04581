import { formatted, HEADLINES, measured, spreadOf } from './figures.js';

const [LABELS, PANEL, LONGEST_BAR, ROW, TOP] = [230, 240, 170, 26, 62];
const COLOURS = { morrow: '#4c5fd5', peer: '#9aa3b2' };

/** Bars of medians with whiskers for the spread. */
export function plot(results) {
  const panels = HEADLINES.map((headline) => ({
    ...headline,
    bars: measured(results, headline.measurement).map((system) => ({
      ...system,
      ...spreadOf(system.values, headline.field),
    })),
  }));
  const titles = [...new Set(panels.flatMap(({ bars }) => bars.map(({ title }) => title)))];
  const middleOf = (title) => TOP + ROW * titles.indexOf(title) + ROW / 2;
  const text = (x, y, words, more = '') => `<text x="${x}" y="${y + 4}" ${more}>${words}</text>`;

  const shapes = titles.map((title) => text(LABELS - 12, middleOf(title), title, 'text-anchor="end"'));
  panels.forEach(({ heading, field, bars }, column) => {
    const left = LABELS + column * PANEL;
    const largest = Math.max(1, ...bars.map(({ most }) => most));
    const xOf = (figure) => left + Math.round((LONGEST_BAR * Math.max(0, figure)) / largest);
    shapes.push(text(left, 22, heading, 'font-weight="600"'));
    shapes.push(text(left, 40, field.endsWith('PerSecond') ? 'more is better' : 'less is better', 'fill="#5c6575"'));
    for (const { title, kind, median, least, most } of bars) {
      const y = middleOf(title);
      shapes.push(
        `<rect x="${left}" y="${y - 8}" width="${Math.max(1, xOf(median) - left)}" height="16" fill="${COLOURS[kind]}"/>`,
        `<path d="M${xOf(least)} ${y}H${xOf(most)}" stroke="#1c2230"/>`,
        text(xOf(most) + 6, y, formatted(median)),
      );
    }
  });
  const [width, height] = [LABELS + PANEL * panels.length, TOP + ROW * titles.length + 14];
  return [
    `<svg xmlns="http://www.w3.org/2000/svg" viewBox="0 0 ${width} ${height}" role="img" font-family="system-ui, sans-serif" font-size="12" fill="#1c2230">`,
    '<title>Rate, CPU and lateness of Morrow and the job queues</title>',
    `<rect width="${width}" height="${height}" rx="8" fill="#fff"/>`,
    ...shapes,
    '</svg>\n',
  ].join('\n');
}
