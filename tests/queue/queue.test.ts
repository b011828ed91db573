import { EventEmitter, once } from "node:events";
import { pino } from "pino";
import { afterAll, afterEach, beforeAll, beforeEach, expect, test, vi } from "vitest";
import type { Work } from "../../handlers/jobs/work.ts";
import { HOUR, type Instant } from "../../physics/time.ts";
import { owe } from "../../src/queue/owed.ts";
import { type Queue, startQueue } from "../../src/queue/queue.ts";
import { connect, type Database, openDatabase, wipe } from "../../src/store/database.ts";
import { migrate } from "../../src/store/migrate.ts";
import { MIGRATIONS } from "../../src/store/migrations.ts";

const START = Date.UTC(2040, 0, 1);
const loggedErrors: string[] = [];
const log = pino({ level: "error" }, { write: (line) => void loggedErrors.push(line) });

let database: Database;
let queue: Queue;
let now: Instant;
let ran: string[];

beforeAll(async () => {
  database = await openDatabase({ mode: "simulated", log });
});
afterAll(() => database.close());
beforeEach(() => {
  now = START;
  ran = [];
});
afterEach(async () => {
  await queue.close();
  vi.useRealTimers();
  await wipe(database);
  expect(loggedErrors.splice(0)).toEqual([]);
});

async function start(perform: (work: Work) => unknown = () => {}) {
  const run = async (work: Work) => {
    ran.push(work.subject);
    const result = await perform(work);
    return typeof result === "number" ? result : undefined;
  };
  queue = await startQueue({ database, now: () => now, run, log });
}

const owed = (subject: string, changes: Partial<Work> = {}) =>
  owe(database, [{ lane: "slack", kind: "draw", subject, dueAt: START, urgent: false, ...changes }]);

const stillOwed = async () =>
  (await database.query<Work>("select subject from work order by subject")).map((row) => row.subject);

async function ranAfterNudge(count: number) {
  queue.nudge();
  await expect.poll(() => ran).toHaveLength(count);
}

/** Holds jobs until the test opens it. */
function gate() {
  const events = new EventEmitter();
  return { passed: once(events, "open"), open: () => events.emit("open") };
}

const failure = (retryAfter?: number) =>
  Promise.reject(Object.assign(new Error("Slack is down"), { retryAfter }));

test("work runs once, when the mission clock reaches it", async () => {
  await start();
  await owed("card");
  await owed("deadline", { dueAt: START + HOUR });
  expect(await queue.nextDueAt()).toBe(START + HOUR);
  await queue.settle();
  expect(ran).toEqual(["card"]);

  now = START + HOUR;
  await queue.settle();
  expect(ran).toEqual(["card", "deadline"]);
  expect(await stillOwed()).toEqual([]);
  expect(await queue.nextDueAt()).toBeUndefined();
});

test("due work is found without a nudge", async () => {
  await start();
  await queue.settle();
  await owed("card");
  await expect.poll(() => ran).toEqual(["card"]);
});

test("owing the same kind and subject again replaces the debt, and no other pair does", async () => {
  await owed("a:b", { kind: "x" });
  await owed("b", { kind: "x:a" });
  await owed("b", { kind: "x:a", dueAt: START + HOUR });
  await start();
  await queue.settle();
  expect(ran).toEqual(["a:b"]);
  expect(await stillOwed()).toEqual(["b"]);
});

test("work with no real due time is refused", async () => {
  await start();
  await expect(owed("card", { dueAt: Number.NaN })).rejects.toThrow("cannot be due at NaN");
});

test("a job that returns a time runs again then", async () => {
  await start(() => now + HOUR);
  await owed("telemetry");
  await queue.settle();
  now += HOUR;
  await queue.settle();
  expect(ran).toEqual(["telemetry", "telemetry"]);
  expect(await queue.nextDueAt()).toBe(START + 2 * HOUR);
});

test.each([undefined, START + HOUR])(
  "work owed again while it runs waits its turn, then runs, though the job returned %s",
  async (returned) => {
    const first = gate();
    await start(({ subject }) => subject === "card" && ran.length === 1 && first.passed.then(() => returned));
    await owed("card");
    await ranAfterNudge(1);
    await owed("card", { urgent: true });
    await owed("other");
    await ranAfterNudge(2);
    expect(ran).toEqual(["card", "other"]);

    first.open();
    await queue.settle();
    expect(ran).toEqual(["card", "other", "card"]);
    expect(await stillOwed()).toEqual([]);
  },
);

test("settling waits for the work that jobs owe", async () => {
  await start(({ subject }) => subject.length < 5 && owed(`${subject}+`, { lane: "physics" }));
  await owed("+");
  await queue.settle();
  expect(ran).toEqual(["+", "++", "+++", "++++", "+++++"]);
});

test("work that turns urgent overtakes a backlog", async () => {
  const busy = gate();
  await start(() => busy.passed);
  for (const subject of ["a", "b", "c", "d", "e"]) await owed(subject);
  await ranAfterNudge(2);
  await owed("e", { urgent: true });
  await ranAfterNudge(3);
  busy.open();
  await queue.settle();
  expect(ran).toEqual(["a", "b", "e", "c", "d"]);
});

test("urgent work does not wait for the routine jobs that fill its lane", async () => {
  const busy = gate();
  await start(({ urgent }) => urgent || busy.passed);
  for (const subject of ["a", "b", "c"]) await owed(subject);
  await ranAfterNudge(2);
  await owed("red", { urgent: true });
  await ranAfterNudge(3);
  expect(ran).toEqual(["a", "b", "red"]);
  busy.open();
});

test("four commands, two Slack jobs and two physics jobs run at once", async () => {
  const busy = gate();
  for (const lane of ["commands", "slack", "physics"] as const) {
    for (const kind of "abcde") await owed(lane, { lane, kind });
  }
  await start(() => busy.passed);
  await ranAfterNudge(8);
  expect(ran.toSorted().join(" ")).toBe("commands commands commands commands physics physics slack slack");
  busy.open();
  await queue.settle();
  expect(ran).toHaveLength(15);
});

test("a failing job is retried until it succeeds, while the mission clock stands still", async () => {
  await start(() => ran.length < 3 && failure());
  await owed("card");
  await ranAfterNudge(3);
  await queue.settle();
  expect(await stillOwed()).toEqual([]);
});

test("a failed job waits as long as it was told, and holds up neither its queue nor settling", async () => {
  await start(({ subject }) => subject !== "c" && failure(60));
  for (const subject of ["a", "b", "c"]) await owed(subject);
  await queue.settle();
  expect(ran).toEqual(["a", "b", "c"]);
  expect(await stillOwed()).toEqual(["a", "b"]);
  expect(
    await database.query("select name, data, state, delay_ms::integer from bullmq.job order by seq"),
  ).toEqual(
    ["a", "b"].map((subject) => ({ name: "draw", data: { subject }, state: "delayed", delay_ms: 60_000 })),
  );

  await owed("b", { urgent: true });
  await queue.settle();
  expect(ran, "a job that turns urgent waits no longer").toEqual(["a", "b", "c", "b"]);
});

test("a job is retried whatever it throws", async () => {
  await start(() => ran.length < 3 && Promise.reject(ran.length === 1 ? new Error("\0\ud800") : undefined));
  await owed("card");
  await ranAfterNudge(3);
});

test("a retry does not wait for clocks that were set back", async () => {
  await start(() => ran.length === 1 && failure(60));
  await owed("card");
  await queue.settle();
  vi.useFakeTimers({ toFake: ["Date"], now: Date.now() - HOUR, shouldAdvanceTime: true });
  now -= HOUR;
  await expect.poll(stillOwed).toEqual([]);
  expect(ran).toEqual(["card", "card"]);
});

test("a job that is put off while it waits its turn runs at its new time", async () => {
  const busy = gate();
  await start(() => busy.passed);
  for (const subject of ["a", "b", "c"]) await owed(subject);
  await ranAfterNudge(2);
  await owed("c", { dueAt: START + HOUR });
  busy.open();
  await queue.settle();
  expect([ran, await queue.nextDueAt()]).toEqual([["a", "b"], START + HOUR]);
});

test("a job that BullMQ loses is handed over again", async () => {
  await start(() => ran.length === 1 && failure(60));
  await owed("card");
  await queue.settle();
  await database.query("delete from bullmq.job");
  await queue.settle();
  expect(ran).toEqual(["card", "card"]);
});

test("jobs that version 0.1.0 left running or waiting for a retry are done after the upgrade", async () => {
  const released = await connect({ log });
  await migrate(released, "simulated", MIGRATIONS.slice(0, 1));
  await released.query(`
    insert into work (key, lane, kind, subject, due_at, urgent, failures, retry_at, job_id, started, held_until) values
      ('["command","a"]', 'commands', 'command', 'a', 0, true, 0, null, 'old', true, now()),
      ('["draw","b"]', 'slack', 'draw', 'b', 0, false, 3, now() + interval '1 h', null, false, null)`);
  await migrate(released, "simulated", MIGRATIONS);
  const run = async ({ subject }: Work) => void ran.push(subject);
  queue = await startQueue({ database: released, now: () => now, run, log });
  await queue.settle();
  await queue.close();
  await released.close();
  expect(ran.toSorted()).toEqual(["a", "b"]);
});

test("closing waits for running jobs, keeps no finished ones, and leaves the rest to the next queue", async () => {
  const busy = gate();
  await start(() => busy.passed);
  for (const subject of ["a", "b", "c"]) await owed(subject);
  await ranAfterNudge(2);
  const closed = queue.close();
  busy.open();
  await closed;
  expect(await stillOwed()).toEqual(["c"]);
  expect(await database.query("select data from bullmq.job")).toEqual([{ data: { subject: "c" } }]);

  await start();
  await queue.settle();
  expect(ran).toEqual(["a", "b", "c"]);
});
