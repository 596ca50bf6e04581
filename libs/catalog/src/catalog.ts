import { DEFAULT_WORKSPACE } from '@morrow/contracts';
import type { Database, Queryable, Tx } from '@morrow/database';
import type { Workspace } from '@morrow/engine';
import type { Instant } from '@morrow/time';
import { objectionTo, type CheckOptions, type Workflow } from '@morrow/workflow';
import { hashKey, hasKeyShape, ROOT, type Principal } from './access.js';
import { applyChanges, EMPTY, type CatalogState, type SavedSource } from './catalog-state.js';
import { WorkspaceEntity, type WorkspaceRow } from './catalog.entities.js';
import { readChanges, readDocument, readRevision, takeNextRevision } from './catalog.store.js';
import { useOf, type Delivery } from './delivery.js';
import { demandKeys, keyInUse } from './rotation.js';
import { SharedReading } from './shared-reading.js';
import { newSigningSecret, SIGNING_SECRET, Vault } from './vault.js';
import { VersionCache } from './version.cache.js';

/** How long a key is taken on trust from memory, and so how long a revoked one can still work. */
const KEY_TRUST_MS = 2000;
/** However many unknown keys arrive, they cause one query in this time. */
const KEY_LOOKUP_PAUSE_MS = 100;

export interface CatalogOptions {
  /** `MORROW_API_KEY` */
  rootKey: string;
  /** `MORROW_ENCRYPTION_KEY` */
  encryptionKey: string;
  /** Which actions this installation is set up for. */
  services: { email: boolean; kafka: boolean };
  hasRegistry?: boolean;
  /** `MORROW_TOPIC_PREFIX` */
  topicPrefix?: string;
}

/** One change to the catalog. Each row that it writes takes its `revision`, or readers will not reload that row. */
export interface Change {
  tx: Tx;
  revision: number;
  now: Instant;
}

/** Keys, secrets, sources and pauses are loaded with their workspace, so a change to one must mark that row. */
export async function touchWorkspace({ tx, revision }: Change, name: string): Promise<void> {
  await tx.manager.update(WorkspaceEntity, { name }, { revision });
}

export type CatalogView = Pick<CatalogState, 'workspaces' | 'deliveries' | 'sources'>;

/** Workspaces, their published workflows, keys, secrets and sources, held in memory and checked against one revision number. */
export class Catalog {
  readonly vault: Vault;
  readonly services: CatalogOptions['services'];
  readonly #topicPrefix?: string;
  readonly #hasRegistry?: boolean;
  readonly #rootHash: string;
  readonly #versions = new VersionCache();
  readonly #objections = new WeakMap<SavedSource, string | undefined>();
  readonly #latest = new SharedReading(() => this.#refresh(this.database));
  readonly #keyLookup = new SharedReading(() => this.#latest.get(), KEY_LOOKUP_PAUSE_MS);
  #state = EMPTY;
  #checkedAt = -Infinity;
  /** When this process last changed the catalog: here a revoked key stops working at once. */
  #changedAt = -Infinity;

  private constructor(
    private readonly database: Database,
    options: CatalogOptions,
  ) {
    this.vault = new Vault(options.encryptionKey);
    this.services = options.services;
    this.#topicPrefix = options.topicPrefix;
    this.#hasRegistry = options.hasRegistry;
    this.#rootHash = hashKey(options.rootKey);
  }

  /** Makes the workspace `default` on first start, and refuses encryption keys that do not open every secret. */
  static async open(database: Database, options: CatalogOptions): Promise<Catalog> {
    const catalog = new Catalog(database, options);
    await database.declare(catalog.vault.newest.fingerprint);
    if (!(await catalog.latest()).has(DEFAULT_WORKSPACE)) {
      await catalog.change((change) =>
        catalog.addWorkspace(change, { name: DEFAULT_WORKSPACE, kafkaTopics: ['*'], mailSenders: ['*'] }),
      );
    }
    await database.transaction((tx) => demandKeys(tx, catalog.vault));
    return catalog;
  }

  /** As fresh as the call. Not for use inside `change`, whose writes may yet be rolled back. */
  async current(db: Queryable): Promise<ReadonlyMap<string, Workspace>> {
    return (await this.#refresh(db)).workspaces;
  }

  /** As `current`, for callers outside any transaction: those that ask together share one query. */
  async latest(): Promise<ReadonlyMap<string, Workspace>> {
    return (await this.#latest.get()).workspaces;
  }

  /** Any version that was ever published, also of a deleted workflow. */
  async version(db: Queryable, workspace: string, name: string, version: number): Promise<Workflow> {
    const newest = this.#state.workspaces.get(workspace)?.workflows.get(name);
    if (newest?.version === version) return newest.workflow;
    const id = { workspace, name, version };
    return this.#versions.get(id) ?? this.#versions.compile(id, await readDocument(db, workspace, name, version));
  }

  /** Only hashes are compared, so the time that it takes says nothing about a key. */
  async authenticate(key: string): Promise<Principal | undefined> {
    const hash = hashKey(key);
    if (hash === this.#rootHash) return ROOT;
    if (!hasKeyShape(key)) return undefined;
    const known = this.#state.principals.get(hash);
    if (known && this.#checkedAt > Math.max(this.#changedAt, performance.now() - KEY_TRUST_MS)) return known;
    // An unknown key may have been made a moment ago on another replica.
    return (await (known ? this.#latest : this.#keyLookup).get()).principals.get(hash);
  }

  /** Outside any transaction it needs no `db`, and shares its query. */
  async checkOptions(workspace: string, db?: Queryable): Promise<CheckOptions> {
    return this.#checkOptionsIn(await this.read(db), workspace);
  }

  /** What a source needs, and its workspace or the installation no longer gives it. */
  objectionTo(view: CatalogView, workspace: string, name: string): string | undefined {
    const saved = view.sources.get(workspace)?.get(name);
    if (!saved) return undefined;
    // Any change to its workspace makes a new one.
    if (!this.#objections.has(saved))
      this.#objections.set(saved, objectionTo(saved.source.document, this.#checkOptionsIn(view, workspace)));
    return this.#objections.get(saved);
  }

  #checkOptionsIn({ workspaces, deliveries }: CatalogView, workspace: string): CheckOptions {
    const { kafkaTopics, mailSenders, secrets } = entryOf(deliveries, workspace);
    return {
      settings: entryOf(workspaces, workspace).settings,
      services: this.services,
      hasRegistry: this.#hasRegistry,
      topicPrefix: this.#topicPrefix,
      kafkaTopics,
      mailSenders: mailSenders.includes('*') ? undefined : mailSenders,
      secrets: [...secrets.keys()],
      secretUses: new Map([...secrets].map(([name, secret]) => [name, useOf(secret)])),
    };
  }

  async delivery(db: Queryable, workspace: string): Promise<Delivery> {
    return entryOf(await this.deliveries(db), workspace);
  }

  /** Those of all workspaces, for the price of one. */
  async deliveries(db: Queryable): Promise<ReadonlyMap<string, Delivery>> {
    return (await this.#refresh(db)).deliveries;
  }

  /** All of it at one moment, from one query. Outside any transaction it needs no `db`, and shares that. */
  read(db?: Queryable): Promise<CatalogView> {
    return db ? this.#refresh(db) : this.#latest.get();
  }

  /** Runs one change in a transaction. Changes take turns across all replicas, so `work` may read and then write. */
  async change<T>(work: (change: Change) => Promise<T>): Promise<T> {
    const result = await this.database.transaction(async (tx) => {
      const revision = await takeNextRevision(tx);
      return work({ tx, revision, now: this.database.now() });
    });
    this.#changedAt = performance.now();
    return result;
  }

  /** With the key that the workspace's other secrets have. One that is being made takes that of the first. */
  async seal({ tx }: Change, workspace: string, name: string, value: string): Promise<string> {
    const { vault } = this;
    const key =
      (await keyInUse(tx, vault, workspace)) ?? (await keyInUse(tx, vault, DEFAULT_WORKSPACE)) ?? vault.newest;
    return key.seal(workspace, name, value);
  }

  /** Undefined when the name is taken. */
  async addWorkspace(
    change: Change,
    given: Pick<WorkspaceRow, 'name' | 'kafkaTopics' | 'mailSenders'> &
      Partial<Pick<WorkspaceRow, 'eventsPerSecond' | 'waitingRuns'>>,
  ): Promise<WorkspaceRow | undefined> {
    const { tx, revision, now } = change;
    if (await tx.manager.existsBy(WorkspaceEntity, { name: given.name })) return undefined;
    const row: WorkspaceRow = {
      eventsPerSecond: null,
      waitingRuns: null,
      ...given,
      settings: '{}',
      vars: '{}',
      createdAt: now,
      changedAt: now,
      signingSecret: await this.seal(change, given.name, SIGNING_SECRET, newSigningSecret()),
      previousSigningSecret: null,
      previousSignsUntil: null,
      revision,
    };
    await tx.manager.insert(WorkspaceEntity, row);
    return row;
  }

  /** Callers never wait for each other here: one may hold the only connection, for which another is queuing. */
  async #refresh(db: Queryable): Promise<CatalogState> {
    const askedAt = performance.now();
    if ((await readRevision(db)) > this.#state.revision) {
      const base = this.#state;
      const changes = await readChanges(db, base.revision);
      if (changes.revision > this.#state.revision) {
        this.#state = applyChanges(base, changes, (id, document) => this.#versions.compile(id, document));
      }
    }
    this.#checkedAt = Math.max(this.#checkedAt, askedAt);
    return this.#state;
  }
}

function entryOf<T>(byWorkspace: ReadonlyMap<string, T>, workspace: string): T {
  const entry = byWorkspace.get(workspace);
  if (!entry) throw new Error(`There is no workspace "${workspace}".`);
  return entry;
}
