import type { Forecast, Pause } from '@morrow/client';
import { LIVE_MS, useApi } from '../api/reading.js';
import { usePauses } from '../pauses/pauses.js';
import { useEditor } from './editor.context.js';

export function useWaits(): Forecast | undefined {
  const { name, saved } = useEditor();
  const input = { query: { workflow: name, hours: 1 } };
  return useApi('GET /v1/waits/forecast', input, { everyMs: LIVE_MS, enabled: !!saved?.version }).data;
}

/** Those of the workflow and of its steps. */
export function useOwnPauses(): Pause[] {
  const { name } = useEditor();
  return usePauses().data?.items.filter(({ workflow }) => workflow === name) ?? [];
}
