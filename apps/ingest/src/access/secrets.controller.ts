import { Body, Controller, Delete, Get, Param, Put, Query } from '@nestjs/common';
import { ApiOperation, ApiTags } from '@nestjs/swagger';
import { Catalog, SecretEntity, touchWorkspace, type Audit, type SecretRow } from '@morrow/catalog';
import { Database } from '@morrow/database';
import {
  Allow,
  Audited,
  Caller,
  Conditional,
  decodeCursor,
  pageOf,
  pageQuery,
  Problem,
  Returns,
  toPage,
  type Conditions,
  type Page,
  type PageQuery,
  type Principal,
  type State,
} from '@morrow/service';
import { formatInstant } from '@morrow/time';
import { MoreThan, Not } from 'typeorm';
import { demandRoom } from '../capacity.js';
import { newSecretSchema, secretName, secretSchema, type NewSecret, type Secret } from './secrets.schema.js';

const viewOf = ({ name, kind, hosts, savedAt }: SecretRow): Secret => ({
  name,
  kind,
  hosts,
  savedAt: formatInstant(savedAt),
});
/** Not the sealed value, which a change of the encryption key replaces. No two saves have one instant. */
const stateOf = ({ savedAt }: SecretRow): State => [savedAt];
const missing = (name: string): Problem => new Problem(404, 'not_found', `There is no secret "${name}".`);

@ApiTags('Secrets')
@Controller('v1/secrets')
export class SecretsController {
  constructor(
    private readonly catalog: Catalog,
    private readonly database: Database,
  ) {}

  @Get()
  @Allow('viewer')
  @ApiOperation({ summary: 'List secrets, without their values' })
  @Returns(pageOf(secretSchema))
  async list(
    @Caller() { workspace }: Principal,
    @Query({ schema: pageQuery }) { limit, cursor }: PageQuery,
  ): Promise<Page<Secret>> {
    const name = MoreThan(decodeCursor(cursor, secretName) ?? '');
    const rows = await this.database.transaction((tx) =>
      tx.manager.find(SecretEntity, { where: { workspace, name }, order: { name: 'ASC' }, take: limit + 1 }),
    );
    return toPage(rows.map(viewOf), limit, (secret) => secret.name);
  }

  @Get(':name')
  @Allow('viewer')
  @ApiOperation({ summary: 'Read a secret, without its value' })
  @Returns(secretSchema)
  async get(
    @Caller() { workspace }: Principal,
    @Param('name', { schema: secretName }) name: string,
    @Conditional() conditions: Conditions,
  ): Promise<Secret> {
    const row = await this.database.transaction((tx) => tx.manager.findOneBy(SecretEntity, { workspace, name }));
    if (!row) throw missing(name);
    conditions.tag(stateOf(row));
    return viewOf(row);
  }

  @Put(':name')
  @Allow('admin')
  @ApiOperation({
    summary: 'Store a secret',
    description: 'The hosts change only together with the value, so nobody can point a stored value at another host.',
  })
  @Returns(secretSchema)
  async put(
    @Caller() { workspace }: Principal,
    @Param('name', { schema: secretName }) name: string,
    @Body({ schema: newSecretSchema }) { value, basic, oauth2, hosts }: NewSecret,
    @Audited('secret.save') audit: Audit,
    @Conditional() conditions: Conditions,
  ): Promise<Secret> {
    const kind = basic ? 'basic' : oauth2 ? 'oauth2' : 'value';
    const saved = await this.catalog.change(async (change) => {
      const { manager } = change.tx;
      const before = await manager.findOneBy(SecretEntity, { workspace, name });
      conditions.demand(before ? stateOf(before) : undefined);
      demandRoom('secrets', await manager.countBy(SecretEntity, { workspace, name: Not(name) }));
      const sealed = await this.catalog.seal(change, workspace, name, value ?? JSON.stringify(basic ?? oauth2));
      const savedAt = Math.max(change.now, (before?.savedAt ?? 0) + 1);
      const row: SecretRow = { workspace, name, kind, sealed, hosts: [...new Set(hosts)], savedAt };
      await manager.upsert(SecretEntity, row, ['workspace', 'name']);
      await touchWorkspace(change, workspace);
      await audit.record(change.tx, { details: { kind, hosts: row.hosts } });
      return row;
    });
    conditions.tag(stateOf(saved));
    return viewOf(saved);
  }

  @Delete(':name')
  @Allow('admin')
  @ApiOperation({ summary: 'Delete a secret' })
  @Returns(undefined, 204)
  async delete(
    @Caller() { workspace }: Principal,
    @Param('name', { schema: secretName }) name: string,
    @Audited('secret.delete') audit: Audit,
    @Conditional() conditions: Conditions,
  ): Promise<void> {
    await this.catalog.change(async (change) => {
      const row = await change.tx.manager.findOneBy(SecretEntity, { workspace, name });
      if (!row) throw missing(name);
      conditions.demand(stateOf(row));
      await change.tx.manager.delete(SecretEntity, { workspace, name });
      await audit.record(change.tx);
      await touchWorkspace(change, workspace);
    });
  }
}
