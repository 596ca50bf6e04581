import { checkWorkflow } from '@morrow/workflow';
import { at } from '../play.fixture.js';
import { VirtualCatalog } from '../virtual-catalog.js';
import { backtest } from './backtest.js';
import { castOf } from './cast.js';

export const instant = (minutes: number) => Date.parse(at(minutes));

let count = 0;
export const recorded = (minutes: number, type = 'go', data = {}, subject = 'u1', { depth, ...more } = {}) => ({
  event: { id: `e${++count}`, source: 'shop', type, subject, time: at(minutes), data: JSON.stringify(data), ...more },
  acceptedAt: instant(minutes),
  sequence: count,
  depth,
});

function documentOf(workflow, settings) {
  const checked = checkWorkflow({ name: 'w', trigger: { event: 'go' }, ...workflow }, { settings });
  if (!checked.ok) throw new Error(JSON.stringify(checked.errors));
  return checked.document;
}

/** Backtests the workflow `w` over the first day. `found` maps `kind step` to a count, and `asked` lists the reads of subjects. */
export async function compare(published, draft, events, more = {}) {
  const { others = [], subjects = {}, settings = {}, vars = {}, off = [], ...plan } = more;
  const catalog = new VirtualCatalog(settings, vars);
  for (const workflow of [published ?? [], others].flat()) catalog.publish(documentOf(workflow, settings), 0);
  for (const step of off) catalog.toggle({ workflow: 'w', step }, false, 0);
  const { workspace } = catalog;
  const cast = await castOf(workspace, documentOf(draft, settings), async (name) => JSON.parse(catalog.textOf(name)));
  const stored = Object.entries(subjects)
    .map(([id, attributes]) => [id, JSON.stringify(attributes)])
    .sort(([a], [b]) => (a < b ? -1 : 1));
  const [asked, left] = [[], [...events]];
  const records = {
    events: async () => (left.length > 0 ? left.splice(0, 100) : undefined),
    subjects: async (ids) => (asked.push(ids), stored.filter(([id]) => ids.includes(id))),
    subjectsAfter: async (after, limit) => (asked.push(after), stored.filter(([id]) => id > after).slice(0, limit)),
  };
  const period = { since: instant(-1), until: instant(24 * 60) };
  const slices = backtest({ workspace, cast, records, timeSpent: () => 0, mostBytes: 1e9, ...period, ...plan });
  for (;;) {
    const { done, value } = slices.next();
    if (value instanceof Promise) await value;
    if (!done) continue;
    const { all, ...findings } = { ...value.findings, all: value.findings.all };
    const name = ({ kind, workflow, step }) => `${kind} ${workflow === 'w' ? '' : `${workflow}.`}${step}`.trim();
    return {
      ...value,
      ...findings,
      all,
      asked,
      found: Object.fromEntries(all.map((each) => [name(each), each.count])),
    };
  }
}
