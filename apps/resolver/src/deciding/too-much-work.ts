/** Never thrown for one input alone. Consumers halve a batch that fails, and so does `Decider.commit`. */
export class TooMuchWork extends Error {}
