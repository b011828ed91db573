import { afterAll, beforeAll, beforeEach, expect, test } from "vitest";
import type { Locks } from "../../handlers/ports/logs.ts";
import { HOUR, type Instant, MINUTE, SECOND } from "../../physics/time.ts";
import { checkClocks, databaseClock, disagreement, noticeStep } from "../../src/clock/compare.ts";
import { SteadyClock } from "../../src/clock/steady.ts";
import { createLog } from "../../src/log.ts";
import type { Database } from "../../src/store/database.ts";
import { openDatabase, wipe } from "../../src/store/open.ts";
import { openLocks } from "../../src/store/tables/locks.ts";

const log = createLog("silent");
let store: Database;
let locks: Locks;
let time: Instant;

beforeAll(async () => {
  store = await openDatabase({ mode: "simulated", log });
  locks = openLocks(store);
});
afterAll(() => store.close());
beforeEach(async () => {
  time = Date.UTC(2027, 0, 12);
  await wipe(store);
});

const clockOff = (name, seconds) => ({ name, read: async () => time + seconds * SECOND });
const silent = { name: "the ground clock", read: () => Promise.reject(new Error("no answer")) };

async function reasonsAfter({ ours = 0, ground = [] } = {}) {
  const now = () => time + ours * SECOND;
  await checkClocks({ now, database: clockOff("the database's clock", 0), ground: () => ground, locks, log });
  return (await locks.all()).map(({ reason }) => reason);
}

test("five seconds is allowed, and more locks commanding", async () => {
  expect(await reasonsAfter({ ours: 5 })).toEqual([]);
  expect(await reasonsAfter({ ours: 5.1 })).toEqual(["the database's clock is 5.1 s behind Gonogo's"]);
});

test("a slow answer is not taken for a wrong clock", async () => {
  const slow = (offS) => ({
    name: "it",
    async read() {
      const theirs = time + offS * SECOND;
      time += 9 * SECOND;
      return theirs;
    },
  });
  expect(await disagreement(slow(0), () => time)).toBeUndefined();
  expect(await disagreement(slow(20), () => time)).toBe("it is 11.0 s ahead of Gonogo's");
});

test("a process with a good clock lifts the lock only when no other has renewed it for a minute", async () => {
  for (const _ of [1, 2, 3]) {
    await reasonsAfter({ ours: 30 });
    time += 45 * SECOND;
    expect(await reasonsAfter()).toHaveLength(1);
  }
  time += 15 * SECOND;
  expect(await reasonsAfter()).toEqual([]);
});

test("a ground system that does not answer neither locks nor unlocks", async () => {
  expect(await reasonsAfter({ ground: [silent] })).toEqual([]);
  await reasonsAfter({ ground: [clockOff("the ground clock", 8)] });
  time += 10 * MINUTE;
  expect(await reasonsAfter({ ground: [silent] })).toEqual(["the ground clock is 8.0 s ahead of Gonogo's"]);
});

test("good clocks leave a restore's lock alone", async () => {
  await locks.impose({ cause: "restored", reason: "restored", since: 0 });
  expect(await reasonsAfter()).toEqual(["restored"]);
});

test("the embedded database keeps this machine's time", async () => {
  expect(await disagreement(databaseClock(store), Date.now)).toBeUndefined();
});

/** A process that starts with its wall clock `wrongMs` off the true `time`, which Slack keeps. */
function startMachine(wrongMs = 0) {
  const machine = { wrongMs, asleepMs: 0, slack: clockOff("Slack's clock", 0) };
  const clock = new SteadyClock(
    () => time + machine.wrongMs,
    () => time - machine.asleepMs,
  );
  return Object.assign(machine, { clock, check: () => noticeStep({ clock, slack: machine.slack, store }) });
}

test("a step that Slack's clock contradicts is never believed, even after a restart", async () => {
  const machine = startMachine();
  expect(await machine.check()).toBeUndefined();
  machine.wrongMs = -HOUR;
  for (const slack of [machine.slack, silent, machine.slack]) {
    machine.slack = slack;
    time += 10 * MINUTE;
    expect(await machine.check()).toBe("this machine's clock stepped 60 min back");
    expect(machine.clock.now()).toBe(time);
  }
  const restarted = startMachine(-HOUR);
  expect(await restarted.check()).toBe("this machine's clock stepped 60 min back");
  expect(restarted.clock.now()).toBe(time);
});

test("a machine that was suspended takes up the true time after a minute", async () => {
  const machine = startMachine();
  time += 3 * HOUR;
  machine.asleepMs = 3 * HOUR;
  expect(await machine.check()).toBe("this machine's clock stepped 3 h ahead");
  time += MINUTE;
  await machine.check();
  expect([machine.clock.now(), await machine.check()]).toEqual([time, undefined]);
});

test("a clock that is put right goes back once, and a slewed one is no step", async () => {
  const machine = startMachine(2 * HOUR);
  await machine.check();
  machine.wrongMs = 0;
  await machine.check();
  time += MINUTE;
  expect(await machine.check()).toBe("this machine's clock stepped 2 h back");
  for (const _ of [1, 2, 3]) {
    time += MINUTE;
    machine.wrongMs -= 4 * SECOND;
    expect([await machine.check(), machine.clock.now()]).toEqual([undefined, time + machine.wrongMs]);
  }
});
