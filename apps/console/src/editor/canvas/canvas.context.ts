import type { Forecast, Pause } from '@morrow/client';
import { createContext } from 'react';

interface CanvasState {
  waits?: Forecast;
  pauses: readonly Pause[];
  cardWidth: number;
  /** Jumps to a step's card, and opens its form. */
  view?: (key: string) => void;
}

export const CanvasContext = createContext<CanvasState>({ pauses: [], cardWidth: 0 });
