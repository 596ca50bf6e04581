/** A bound that workspaces share. One may use it all; a quarter more is then kept for those that hold little. */
export class Quota {
  private used = 0;
  private readonly usedBy = new Map<string, number>();

  constructor(private readonly limit: number) {}

  /** Whether the workspace may hold this much more. */
  allows(workspace: string, amount = 0): boolean {
    const [all, own] = [this.used + amount, (this.usedBy.get(workspace) ?? 0) + amount];
    return all <= this.limit || (own <= this.limit / 8 && all <= this.limit * 1.25);
  }

  /** A negative amount gives back. */
  add(workspace: string, amount: number): void {
    this.used += amount;
    const own = (this.usedBy.get(workspace) ?? 0) + amount;
    if (own === 0) this.usedBy.delete(workspace);
    else this.usedBy.set(workspace, own);
  }
}
