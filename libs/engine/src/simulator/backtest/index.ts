export { backtest, type Backtested } from './backtest.js';
export { type Cast, castOf, stepsIn } from './cast.js';
export { type Example, type Finding, FINDINGS } from './findings.js';
export { awaited, type Records, type Slices } from './records.js';
export { type Field, requestOf, requestValue } from './requests.js';
export { type Deed, type Trace, WHOLE_RUN } from './trace.js';
