import { expect, test } from "vitest";
import { DAY, HOUR, MINUTE } from "../../physics/time.ts";
import { cacheHistory } from "../../src/telemetry/history-cache.ts";

const span = { from: 0, to: 2 * DAY };
const whole = Array.from({ length: span.to / MINUTE }, (_, minute) => ({ at: minute * MINUTE, value: 1 }));

test("a gap that a later pass fills is read again, and a whole history only for its last hour", async () => {
  let archive = whole.filter(({ at }) => at < 38 * HOUR || at > 44 * HOUR);
  const askedFrom = [];
  async function read(_, { from }) {
    askedFrom.push(from);
    return archive.filter(({ at }) => at >= from);
  }
  const history = cacheHistory(read, HOUR, () => span.to);
  await history("busV", span);
  archive = whole;
  expect(await history("busV", span)).toEqual(whole);
  await history("busV", span);
  expect(askedFrom).toEqual([0, 38 * HOUR - MINUTE, 47 * HOUR]);
});
