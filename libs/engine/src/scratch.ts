import type { Instant } from '@morrow/time';
import { Decision } from './decision.js';
import { ChangeSet } from './state/change-set.js';
import type { Source } from './state/source.js';

/** The state as a change set has left it. */
const viewOf = (changeSet: ChangeSet): Source => ({
  hold: (...name) => changeSet.source.hold(...name),
  run: (...id) => changeSet.runText(...id),
  runStart: (...id) => changeSet.runStart(...id),
  runsOf: (...subject) => changeSet.source.runsOf(...subject),
  version: (...id) => changeSet.source.version(...id),
  entry: (...key) => changeSet.entry(...key),
  page: (...place) => changeSet.page(...place),
});

/** The same decision on a change set that is thrown away. */
export const scratchOf = ({ changeSet, workspace, now, environment }: Decision, caughtUpTo?: Instant): Decision =>
  new Decision(new ChangeSet(viewOf(changeSet)), workspace, now, environment, caughtUpTo);
