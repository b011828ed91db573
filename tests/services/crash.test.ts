import { expect, onTestFinished, test } from "vitest";
import { ordeal } from "./ordeal.ts";
import { startPostgres, startRedis } from "./servers.ts";

const LIMIT_MS = 600_000;

test("the embedded store keeps every promise through kills and outages", { timeout: LIMIT_MS }, async () => {
  const tally = await ordeal({ seed: 1, kills: 6, vehicles: 4 });
  expect(tally.kills).toBeGreaterThanOrEqual(6);
  expect(tally.burns).toBeGreaterThan(0);
});

test.for(["PostgreSQL alone", "PostgreSQL and Redis"])(
  "two processes on %s keep every promise through kills and outages",
  {
    timeout: LIMIT_MS,
  },
  async (store) => {
    const [postgres, redis] = await Promise.all([
      startPostgres(),
      store.endsWith("Redis") ? startRedis() : undefined,
    ]);
    onTestFinished(() => Promise.all([postgres.stop(), redis?.stop()]));
    const tally = await ordeal({ seed: 2, kills: 6, vehicles: 4, postgres, redis });
    expect(tally.kills).toBeGreaterThanOrEqual(6);
    expect(tally.burns).toBeGreaterThan(0);
  },
);
