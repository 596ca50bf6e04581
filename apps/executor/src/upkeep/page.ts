/** How many attempts bulk work reads at once. A page ends with the row that reaches `bytes`. */
export const PAGE = { rows: 1000, bytes: 8 * 1024 * 1024 } as const;
