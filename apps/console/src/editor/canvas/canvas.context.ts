import type { Forecast } from '@morrow/client';
import { createContext } from 'react';

interface CanvasState {
  waits?: Forecast;
  /** Jumps to a step's card, and opens its form. */
  view?: (key: string) => void;
}

export const CanvasContext = createContext<CanvasState>({});
