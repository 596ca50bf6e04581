// Loaded before an embedded Morrow, whose Postgres reads the time from here.
const aheadMs = Number(process.env.DAYS_AHEAD) * 86_400_000;
const { now } = Date;
Date.now = () => now() + aheadMs;
