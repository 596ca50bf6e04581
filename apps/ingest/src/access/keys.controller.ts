import { Body, Controller, Delete, Get, Param, Post, Query } from '@nestjs/common';
import { ApiOperation, ApiTags } from '@nestjs/swagger';
import { Catalog, KeyEntity, ROLES, touchWorkspace, type Audit, type KeyRow } from '@morrow/catalog';
import { isId } from '@morrow/contracts';
import { Database } from '@morrow/database';
import {
  Allow,
  Audited,
  Caller,
  decodeCursor,
  keyText,
  pageOf,
  pageQuery,
  Problem,
  Returns,
  toPage,
  type Page,
  type PageQuery,
  type Principal,
} from '@morrow/service';
import { formatInstant } from '@morrow/time';
import { MoreThan } from 'typeorm';
import { z } from 'zod';
import { instantText } from '../shapes.js';
import { addKey } from './keys.store.js';

const keySchema = z
  .object({
    id: z.string(),
    name: z.string(),
    role: z.enum(ROLES),
    prefix: z.string().describe('The first characters of the key.'),
    createdAt: instantText,
  })
  .meta({ id: 'Key' });
type Key = z.output<typeof keySchema>;

const createdKeySchema = keySchema.extend({ key: z.string().describe('Shown only now.') }).meta({ id: 'CreatedKey' });

const newKeySchema = z
  .strictObject({
    name: keyText.optional().describe('What it is for. The role, when absent.'),
    role: z.enum(ROLES),
    workspace: keyText.optional().describe("The caller's own. Only the root key may name another."),
  })
  .meta({ id: 'NewKey' });
type NewKey = z.output<typeof newKeySchema>;

const viewOf = ({ id, name, role, prefix, createdAt }: KeyRow): Key => ({
  id,
  name,
  role,
  prefix,
  createdAt: formatInstant(createdAt),
});

@ApiTags('Keys')
@Controller('v1/keys')
export class KeysController {
  constructor(
    private readonly catalog: Catalog,
    private readonly database: Database,
  ) {}

  @Get()
  @Allow('admin')
  @ApiOperation({ summary: 'List keys, oldest first' })
  @Returns(pageOf(keySchema))
  async list(
    @Caller() { workspace }: Principal,
    @Query({ schema: pageQuery }) { limit, cursor }: PageQuery,
  ): Promise<Page<Key>> {
    const after = decodeCursor(cursor, z.string().refine(isId));
    const rows = await this.database.transaction((tx) =>
      tx.manager.find(KeyEntity, {
        where: { workspace, ...(after && { id: MoreThan(after) }) },
        order: { id: 'ASC' },
        take: limit + 1,
      }),
    );
    return toPage(rows.map(viewOf), limit, ({ id }) => id);
  }

  @Post()
  @Allow('admin')
  @ApiOperation({ summary: 'Make a key' })
  @Returns(createdKeySchema, 201)
  async create(
    @Caller() caller: Principal,
    @Body({ schema: newKeySchema }) body: NewKey,
    @Audited('key.create') audit: Audit,
  ): Promise<Key & { key: string }> {
    const { role, name = role, workspace = caller.workspace } = body;
    if (workspace !== caller.workspace && !caller.root) {
      throw new Problem(403, 'forbidden', 'Only the root key can make a key for another workspace.');
    }
    if (!(await this.catalog.latest()).has(workspace)) {
      throw new Problem(404, 'not_found', `There is no workspace "${workspace}".`);
    }
    return this.catalog.change(async (change) => {
      const { row, key } = await addKey(change, { workspace, name, role });
      await audit.record(change.tx, { workspace, target: row.id, details: { name, role } });
      return { ...viewOf(row), key };
    });
  }

  @Delete(':id')
  @Allow('admin')
  @ApiOperation({ summary: 'Revoke a key', description: 'It stops working everywhere within 5 seconds.' })
  @Returns(undefined, 204)
  async revoke(
    @Caller() { workspace }: Principal,
    @Param('id', { schema: keyText }) id: string,
    @Audited('key.revoke') audit: Audit,
  ): Promise<void> {
    await this.catalog.change(async (change) => {
      const { tx } = change;
      const row = isId(id) && (await tx.manager.findOneBy(KeyEntity, { workspace, id }));
      if (!row) throw new Problem(404, 'not_found', 'There is no key with this id.');
      await tx.manager.delete(KeyEntity, { workspace, id });
      await audit.record(tx, { details: { name: row.name, role: row.role } });
      await touchWorkspace(change, workspace);
    });
  }
}
