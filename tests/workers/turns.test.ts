import { afterEach, beforeEach, expect, it, vi } from "vitest";
import { takeTurns } from "../../src/workers/turns.ts";

beforeEach(() => void vi.useFakeTimers({ now: 0 }));
afterEach(() => void vi.useRealTimers());

/** When each task starts, if all are asked for at once and a turn is 2 s. */
async function listStarts(durationsMs: number[]) {
  const inTurn = takeTurns(2000);
  const starts = durationsMs.map((ms) =>
    inTurn(() => new Promise((resolve) => setTimeout(resolve, ms, Date.now()))),
  );
  await vi.runAllTimersAsync();
  return Promise.all(starts);
}

it("starts each task when the one before it ends", async () => {
  expect(await listStarts([300, 1900, 100])).toEqual([0, 300, 2200]);
});

it("is held up by a long task for one turn only", async () => {
  expect(await listStarts([120_000, 300, 100])).toEqual([0, 2000, 2300]);
});

it("gives a task's failure to its caller, and goes on at once", async () => {
  const inTurn = takeTurns(2000);
  const [failed, next] = [inTurn(() => Promise.reject(new Error("no orbit"))), inTurn(async () => "planned")];
  await expect(failed).rejects.toThrow("no orbit");
  expect(await next).toBe("planned");
});
