import type { AuditEntry, QueryOf } from '@morrow/client';
import { stringifyJson } from '@morrow/json';
import { Command } from 'commander';
import { connect } from '../remote/connect.js';
import { limitOption, pageSize, type ListOptions } from '../remote/list-options.js';
import { printList, type Columns } from '../terminal/print.js';

const columns: Columns<AuditEntry> = {
  AT: (entry) => entry.at,
  WORKSPACE: (entry) => entry.workspace,
  // Anybody may call a key "root".
  KEY: ({ key, keyId }) => (key === 'root' && keyId !== key ? `${key} (${keyId})` : key),
  ACTION: (entry) => entry.action,
  COUNT: (entry) => entry.count,
  TARGET: ({ target, filter }) => target ?? (filter && stringifyJson(filter)),
  DETAILS: ({ details }) => details && stringifyJson(details),
};

export const auditCommand = new Command('audit')
  .description('list the changes that were made through the API, newest first')
  .option('--action <action>', 'such as wait.cancel, or wait for all that begin so')
  .option('--key <key>', 'only by the key with this name or id')
  .option('--from <instant>', 'only at this RFC 3339 instant or later')
  .option('--to <instant>', 'only before it')
  .addOption(limitOption())
  .option('--json', 'print JSON')
  .action(({ limit, json, ...filter }: ListOptions & QueryOf<'GET /v1/audit'>) => {
    const entries = connect().items('GET /v1/audit', { query: { ...filter, limit: pageSize(limit) } });
    return printList(entries, { what: 'changes', columns, limit, json });
  });
