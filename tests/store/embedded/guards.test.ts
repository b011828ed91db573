import { spawn } from "node:child_process";
import { once } from "node:events";
import fs from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { text } from "node:stream/consumers";
import { pino } from "pino";
import { afterAll, afterEach, expect, onTestFinished, test, vi } from "vitest";
import type { Job } from "../../../handlers/jobs/job.ts";
import { MINUTE } from "../../../physics/time.ts";
import { startDispatcher } from "../../../src/queue/dispatcher.ts";
import { enqueue } from "../../../src/queue/outbox.ts";
import { openDatabase } from "../../../src/store/open.ts";

// Creating a store is slow, so the first test creates one and the rest take turns with it.
const dir = fs.mkdtempSync(join(tmpdir(), "gonogo-store-"));
const log = pino({ level: "silent" });
const job = (subject: string): Job => ({
  queue: "slack",
  kind: "postCard",
  subject,
  dueAt: 1,
  urgent: false,
});

afterAll(() => fs.rmSync(dir, { recursive: true }));
afterEach(() => {
  vi.useRealTimers();
  vi.restoreAllMocks();
});

async function open() {
  const database = await openDatabase({ dir, mode: "real", log });
  onTestFinished(() => database.close());
  return database;
}

function bot(role: string, folder = dir) {
  const child = spawn(process.execPath, [join(import.meta.dirname, "bot-process.mjs"), role, folder]);
  const exited = once(child, "exit");
  const kill = async () => {
    child.kill("SIGKILL");
    await exited;
  };
  onTestFinished(kill);
  return { child, exited, kill, frozen: () => once(child.stdout, "data") };
}

test("a kill during creation leaves a folder that opens, private and beside other files", async () => {
  fs.writeFileSync(join(dir, "slack.json"), "{}");
  const creator = bot("freeze-in-creation");
  await creator.frozen();
  await creator.kill();
  expect(fs.readdirSync(join(dir, "database.draft"))).not.toEqual([]);

  expect(await (await open()).query("select from work")).toEqual([]);
  expect(fs.readdirSync(dir).sort()).toEqual(["database", "database.lock", "slack.json", "witness"]);
  if (process.platform !== "win32") expect(fs.statSync(join(dir, "database")).mode & 0o777).toBe(0o700);
});

test("a frozen process keeps the store; once it is killed, its job runs again with no wait", async () => {
  const holder = bot("freeze-in-job");
  await holder.frozen();
  await expect(open()).rejects.toThrow(`Another Gonogo is using the store in ${dir}`);
  await holder.kill();

  const database = await open();
  // With no timer able to fire, neither a poll nor BullMQ's check for stalled jobs can be what runs it.
  vi.useFakeTimers({ toFake: ["setTimeout", "clearTimeout", "setInterval", "clearInterval"] });
  const run = vi.fn(async (_work: Job) => {});
  const queue = await startDispatcher({ database, now: () => 0, run, log });
  await queue.settle();
  await queue.close();
  expect(run.mock.calls).toEqual([
    [{ queue: "commands", kind: "send", subject: "burn", dueAt: 0, urgent: true }],
  ]);
});

test("a store refused for its mode is left free, and every commit to it reaches the disk", async () => {
  await expect(openDatabase({ dir, mode: "simulated", log })).rejects.toThrow("holds real operations");
  const database = await open();
  const fsync = vi.spyOn(fs, "fsyncSync");
  for (let commit = 0; commit < 20; commit++) {
    fsync.mockClear();
    await database.transaction((sql) => enqueue(sql, [job(`incident-${commit}`)]));
    expect(fsync).toHaveBeenCalled();
  }
});

test("a timer vacuums away dead rows and takes a checkpoint", async () => {
  vi.useFakeTimers({ toFake: ["setInterval", "clearInterval"] });
  const database = await open();
  await database.query("create table scratch as select generate_series(1, 5000); delete from scratch");
  const [before] = await database.query<{ lsn: string }>("select pg_current_wal_lsn()::text as lsn");
  const state = () =>
    database.query(
      `select pg_relation_size('scratch') = 0 as vacuumed, redo_lsn >= $1::pg_lsn as checkpointed
       from pg_control_checkpoint()`,
      [before?.lsn],
    );
  expect(await state()).toEqual([{ vacuumed: false, checkpointed: false }]);
  vi.advanceTimersByTime(5 * MINUTE);
  vi.useRealTimers();
  await expect.poll(state).toEqual([{ vacuumed: true, checkpointed: true }]);
});

test("a commit that the disk refuses stops the process, and is never reported as done", async () => {
  const { child, exited } = bot("commit-to-failing-disk");
  const [output, errors, [status]] = await Promise.all([text(child.stdout), text(child.stderr), exited]);
  expect({ output, status }).toEqual({ output: "", status: 1 });
  expect(errors).toContain("Check that its disk is healthy");
});

test("closing the queue and the store lets the process end, with the status that it chose", async () => {
  expect(await bot("close-with-status-3").exited).toEqual([3, null]);
});
