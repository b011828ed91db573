import { expect, test } from "vitest";
import { backoffMs } from "../../src/queue/job-queue.ts";

const FAILURES = [1, 2, 3, 6, 8, 5000];

test("the wait doubles from 250 ms, to 5 s for commands and 30 s for the rest", () => {
  expect(FAILURES.map((n) => backoffMs("commands", n, new Error()))).toEqual([
    250, 500, 1000, 5000, 5000, 5000,
  ]);
  expect(FAILURES.map((n) => backoffMs("slack", n, new Error()))).toEqual([
    250, 500, 1000, 8000, 30_000, 30_000,
  ]);
});

test.each([
  [{ retryAfter: 90 }, 90_000],
  [{ retryAfter: 1e12 }, 3_600_000],
  [{ retryAfter: 0 }, 250],
  [{ retryAfter: Number.NaN }, 250],
  [{ retryAfter: "soon" }, 250],
  [null, 250],
])("after the error %o the wait is %i ms", (error, waitMs) => {
  expect(backoffMs("slack", 1, error)).toBe(waitMs);
});
