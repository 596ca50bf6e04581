import { type ReactNode, useEffect, useState } from 'react';
import { prompts } from '../api/prompts.js';
import { ConflictDialog } from '../components/conflict.js';
import { announce } from '../components/report.js';

/** Mounted once. */
export function Prompts(): ReactNode {
  const [dialog, show] = useState<ReactNode>();
  useEffect(() => {
    prompts.report = announce;
    prompts.conflict = (conflict) =>
      new Promise<boolean>((answer) => show(<ConflictDialog {...{ conflict, answer }} />)).finally(() => show(null));
    return () => (prompts.report = prompts.conflict = undefined);
  }, []);
  return dialog;
}
