import { EventEmitter, once } from "node:events";
import { pino } from "pino";
import { afterAll, afterEach, beforeAll, beforeEach, expect, test, vi } from "vitest";
import type { Job } from "../../handlers/jobs/job.ts";
import { HOUR, type Instant } from "../../physics/time.ts";
import { type Dispatcher, startDispatcher } from "../../src/queue/dispatcher.ts";
import { enqueue } from "../../src/queue/outbox.ts";
import type { Database } from "../../src/store/database.ts";
import { migrate } from "../../src/store/migrate.ts";
import { MIGRATIONS } from "../../src/store/migrations.ts";
import { connect, openDatabase, wipe } from "../../src/store/open.ts";

const START = Date.UTC(2040, 0, 1);
const loggedErrors: string[] = [];
const log = pino({ level: "error" }, { write: (line) => void loggedErrors.push(line) });

let database: Database;
let dispatcher: Dispatcher;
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
  await dispatcher.close();
  vi.useRealTimers();
  await wipe(database);
  expect(loggedErrors.splice(0)).toEqual([]);
});

async function start(perform: (job: Job) => unknown = () => {}) {
  const run = async (job: Job) => {
    ran.push(job.subject);
    const result = await perform(job);
    return typeof result === "number" ? result : undefined;
  };
  dispatcher = await startDispatcher({ database, now: () => now, run, log });
}

const enqueued = (subject: string, changes: Partial<Job> = {}) =>
  enqueue(database, [{ queue: "slack", kind: "postCard", subject, dueAt: START, urgent: false, ...changes }]);

const inOutbox = async () =>
  (await database.query<Job>("select subject from work order by subject")).map((row) => row.subject);

async function ranAfterNudge(count: number) {
  dispatcher.nudge();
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
  await enqueued("card");
  await enqueued("deadline", { dueAt: START + HOUR });
  expect(await dispatcher.nextDueAt()).toBe(START + HOUR);
  await dispatcher.settle();
  expect(ran).toEqual(["card"]);

  now = START + HOUR;
  await dispatcher.settle();
  expect(ran).toEqual(["card", "deadline"]);
  expect(await inOutbox()).toEqual([]);
  expect(await dispatcher.nextDueAt()).toBeUndefined();
});

test("due work is found without a nudge", async () => {
  await start();
  await dispatcher.settle();
  await enqueued("card");
  await expect.poll(() => ran).toEqual(["card"]);
});

test("enqueueing the same kind and subject again replaces the job, and no other pair does", async () => {
  await enqueued("a:b", { kind: "x" });
  await enqueued("b", { kind: "x:a" });
  await enqueued("b", { kind: "x:a", dueAt: START + HOUR });
  await start();
  await dispatcher.settle();
  expect(ran).toEqual(["a:b"]);
  expect(await inOutbox()).toEqual(["b"]);
});

test("work with no real due time is refused", async () => {
  await start();
  await expect(enqueued("card", { dueAt: Number.NaN })).rejects.toThrow("cannot be due at NaN");
});

test("a job that returns a time runs again then", async () => {
  await start(() => now + HOUR);
  await enqueued("telemetry");
  await dispatcher.settle();
  now += HOUR;
  await dispatcher.settle();
  expect(ran).toEqual(["telemetry", "telemetry"]);
  expect(await dispatcher.nextDueAt()).toBe(START + 2 * HOUR);
});

test.each([undefined, START + HOUR])(
  "a job enqueued again while it runs waits its turn, then runs, though the job returned %s",
  async (returned) => {
    const first = gate();
    await start(({ subject }) => subject === "card" && ran.length === 1 && first.passed.then(() => returned));
    await enqueued("card");
    await ranAfterNudge(1);
    await enqueued("card", { urgent: true });
    await enqueued("other");
    await ranAfterNudge(2);
    expect(ran).toEqual(["card", "other"]);

    first.open();
    await dispatcher.settle();
    expect(ran).toEqual(["card", "other", "card"]);
    expect(await inOutbox()).toEqual([]);
  },
);

test("settling waits for the work that jobs enqueue", async () => {
  await start(({ subject }) => subject.length < 5 && enqueued(`${subject}+`, { queue: "physics" }));
  await enqueued("+");
  await dispatcher.settle();
  expect(ran).toEqual(["+", "++", "+++", "++++", "+++++"]);
});

test("work that turns urgent overtakes a backlog", async () => {
  const busy = gate();
  await start(() => busy.passed);
  for (const subject of ["a", "b", "c", "d", "e"]) await enqueued(subject);
  await ranAfterNudge(2);
  await enqueued("e", { urgent: true });
  await ranAfterNudge(3);
  busy.open();
  await dispatcher.settle();
  expect(ran).toEqual(["a", "b", "e", "c", "d"]);
});

test("urgent work does not wait for the routine jobs that fill its queue", async () => {
  const busy = gate();
  await start(({ urgent }) => urgent || busy.passed);
  for (const subject of ["a", "b", "c"]) await enqueued(subject);
  await ranAfterNudge(2);
  await enqueued("red", { urgent: true });
  await ranAfterNudge(3);
  expect(ran).toEqual(["a", "b", "red"]);
  busy.open();
});

test("four commands, two Slack jobs and two physics jobs run at once", async () => {
  const busy = gate();
  for (const queue of ["commands", "slack", "physics"] as const) {
    for (const kind of "abcde") await enqueued(queue, { queue, kind });
  }
  await start(() => busy.passed);
  await ranAfterNudge(8);
  expect(ran.toSorted().join(" ")).toBe("commands commands commands commands physics physics slack slack");
  busy.open();
  await dispatcher.settle();
  expect(ran).toHaveLength(15);
});

test("a failing job is retried until it succeeds, while the mission clock stands still", async () => {
  await start(() => ran.length < 3 && failure());
  await enqueued("card");
  await ranAfterNudge(3);
  await dispatcher.settle();
  expect(await inOutbox()).toEqual([]);
});

test("a failed job waits as long as it was told, and holds up neither its queue nor settling", async () => {
  await start(({ subject }) => subject !== "c" && failure(60));
  for (const subject of ["a", "b", "c"]) await enqueued(subject);
  await dispatcher.settle();
  expect(ran).toEqual(["a", "b", "c"]);
  expect(await inOutbox()).toEqual(["a", "b"]);
  expect(
    await database.query("select name, data, state, delay_ms::integer from bullmq.job order by seq"),
  ).toEqual(
    ["a", "b"].map((subject) => ({
      name: "postCard",
      data: { subject },
      state: "delayed",
      delay_ms: 60_000,
    })),
  );

  await enqueued("b", { urgent: true });
  await dispatcher.settle();
  expect(ran, "a job that turns urgent waits no longer").toEqual(["a", "b", "c", "b"]);
});

test("a job is retried whatever it throws", async () => {
  await start(() => ran.length < 3 && Promise.reject(ran.length === 1 ? new Error("\0\ud800") : undefined));
  await enqueued("card");
  await ranAfterNudge(3);
});

test("a retry does not wait for clocks that were set back", async () => {
  await start(() => ran.length === 1 && failure(60));
  await enqueued("card");
  await dispatcher.settle();
  vi.useFakeTimers({ toFake: ["Date"], now: Date.now() - HOUR, shouldAdvanceTime: true });
  now -= HOUR;
  await expect.poll(inOutbox).toEqual([]);
  expect(ran).toEqual(["card", "card"]);
});

test("a job that is put off while it waits its turn runs at its new time", async () => {
  const busy = gate();
  await start(() => busy.passed);
  for (const subject of ["a", "b", "c"]) await enqueued(subject);
  await ranAfterNudge(2);
  await enqueued("c", { dueAt: START + HOUR });
  busy.open();
  await dispatcher.settle();
  expect([ran, await dispatcher.nextDueAt()]).toEqual([["a", "b"], START + HOUR]);
});

test("a job that BullMQ loses is handed over again", async () => {
  await start(() => ran.length === 1 && failure(60));
  await enqueued("card");
  await dispatcher.settle();
  await database.query("delete from bullmq.job");
  await dispatcher.settle();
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
  expect(await released.query("select key, kind from work where subject = 'b'")).toEqual([
    { key: '["postCard","b"]', kind: "postCard" },
  ]);
  const run = async ({ subject }: Job) => void ran.push(subject);
  dispatcher = await startDispatcher({ database: released, now: () => now, run, log });
  await dispatcher.settle();
  await dispatcher.close();
  await released.close();
  expect(ran.toSorted()).toEqual(["a", "b"]);
});

test("closing waits for running jobs, keeps no finished ones, and leaves the rest to the next queue", async () => {
  const busy = gate();
  await start(() => busy.passed);
  for (const subject of ["a", "b", "c"]) await enqueued(subject);
  await ranAfterNudge(2);
  const closed = dispatcher.close();
  busy.open();
  await closed;
  expect(await inOutbox()).toEqual(["c"]);
  expect(await database.query("select data from bullmq.job")).toEqual([{ data: { subject: "c" } }]);

  await start();
  await dispatcher.settle();
  expect(ran).toEqual(["a", "b", "c"]);
});
