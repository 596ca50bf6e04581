import { Morrow } from '@morrow/client';
import { useSyncExternalStore } from 'react';
import { queryClient } from './query-client.js';

interface Session {
  key?: string;
  /** Why the user was signed out. */
  notice?: string;
}

const STORED = 'morrow-key';
/** Changes at each sign-out, so that a tab which was asleep or closed then finds its key out of date. */
const SIGNED_OUT = 'morrow-signed-out';
/** Unless the user asks for more, a key lasts as long as the tabs do: a new tab gets it from an open one. */
const tabs = new BroadcastChannel('morrow-session');
const listeners = new Set<() => void>();
let session: Session = {};

const lastSignOut = (storage: Storage): string => storage.getItem(SIGNED_OUT) ?? '';

function change(next: Session): void {
  session = next;
  if (next.key) {
    sessionStorage.setItem(STORED, next.key);
    sessionStorage.setItem(SIGNED_OUT, lastSignOut(localStorage));
  } else sessionStorage.clear();
  queryClient.clear();
  for (const listener of listeners) listener();
}

export function signIn(key: string, remember = false): void {
  if (remember) localStorage.setItem(STORED, key);
  change({ key });
}

function forget(notice?: string): void {
  if (localStorage.getItem(STORED) === session.key) localStorage.removeItem(STORED);
  change({ notice });
}

/** Forgets every key: this tab's, those of the other tabs, and the one that the device remembers. */
export function signOut(): void {
  localStorage.removeItem(STORED);
  localStorage.setItem(SIGNED_OUT, String(Date.now()));
  tabs.postMessage({ left: true });
  forget();
}

export function clientFor(key: string, signal?: AbortSignal): Morrow {
  return new Morrow({
    url: new URL('.', location.href).href,
    key,
    retries: 0,
    async fetch(url, request) {
      signal?.throwIfAborted();
      const response = await fetch(url, request);
      if (response.status === 401 && key === session.key) forget('This key is unknown or has been revoked.');
      return response;
    },
  });
}

/** The client of whoever is signed in. After `signal` it sends nothing more. */
export const morrow = (signal?: AbortSignal): Morrow => clientFor(session.key ?? '', signal);

function takeKeyFromAddress(): void {
  if (!location.hash.startsWith('#key=')) return;
  const key = new URLSearchParams(location.hash.slice(1).replaceAll('+', '%2B')).get('key');
  history.replaceState(null, '', '#/');
  if (key) signIn(key);
}

export function restoreSession(): void {
  if (lastSignOut(sessionStorage) !== lastSignOut(localStorage)) sessionStorage.clear();
  session = { key: sessionStorage.getItem(STORED) ?? localStorage.getItem(STORED) ?? undefined };
  takeKeyFromAddress();
  addEventListener('hashchange', takeKeyFromAddress);
  tabs.onmessage = ({ data }: MessageEvent<{ asks?: true; offers?: string; left?: true }>) => {
    if (data.asks && session.key) tabs.postMessage({ offers: session.key });
    if (data.offers && !session.key) signIn(data.offers);
    if (data.left) forget();
  };
  if (!session.key) tabs.postMessage({ asks: true });
}

function subscribe(listener: () => void): () => void {
  listeners.add(listener);
  return () => listeners.delete(listener);
}

export const useSession = (): Session => useSyncExternalStore(subscribe, () => session);
