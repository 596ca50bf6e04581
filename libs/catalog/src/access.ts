import { createHash, randomBytes } from 'node:crypto';
import { DEFAULT_WORKSPACE } from '@morrow/contracts';

export const ROLES = ['viewer', 'producer', 'scheduler', 'operator', 'admin'] as const;
export type Role = (typeof ROLES)[number];

/** Whom a key stands for. */
export interface Principal {
  workspace: string;
  role: Role;
  /** Only the root key manages workspaces. */
  root: boolean;
  key: { id: string; name: string };
}

/** The root key is in no table, and no other key can have its id. */
export const ROOT: Principal = {
  workspace: DEFAULT_WORKSPACE,
  role: 'admin',
  root: true,
  key: { id: 'root', name: 'root' },
};

export const newKey = (): string => `mk_${randomBytes(24).toString('hex')}`;

export const hasKeyShape = (text: string): boolean => /^mk_[\da-f]{48}$/.test(text);

/** A stored key is 192 random bits, so a slow or salted hash would add nothing. */
export const hashKey = (key: string): string => createHash('sha256').update(key).digest('hex');
