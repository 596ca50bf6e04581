import type { MigrationInterface, QueryRunner } from 'typeorm';

export type Migration = new () => MigrationInterface;

/** A migration made of plain SQL. Migrations run in the order of their `version`, and never change once released. */
export function sqlMigration(name: string, version: number, sql: string): Migration {
  return class implements MigrationInterface {
    // TypeORM reads the order from the last thirteen digits.
    readonly name = name + String(version).padStart(13, '0');

    async up(runner: QueryRunner): Promise<void> {
      await runner.query(sql);
    }

    down(): Promise<void> {
      return Promise.reject(new Error('Migrations only go forward. Restore a backup to go back.'));
    }
  };
}

/** The default compression costs more than writing the bytes, and not every build has lz4. */
export const compressQuickly = (table: string, column: string): string => `
  do $$ begin
    alter table ${table} alter ${column} set compression lz4;
  exception when feature_not_supported then
    alter table ${table} alter ${column} set storage external;
  end $$;`;
