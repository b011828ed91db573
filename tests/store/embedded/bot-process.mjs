// A process for the tests to kill: node bot-process.mjs ROLE [DIR]. It prints a line when it has played its part.
import fs from "node:fs";
import { syncBuiltinESMExports } from "node:module";
import { pino } from "pino";
import { startDispatcher } from "../../../dist/src/queue/dispatcher.js";
import { enqueue } from "../../../dist/src/queue/outbox.js";
import { openDatabase } from "../../../dist/src/store/open.js";

const [role, dir] = process.argv.slice(2);
const log = pino({ level: "fatal" }, process.stderr);
const burn = { queue: "commands", kind: "send", subject: "burn", dueAt: 0, urgent: true };

const roles = {
  async "freeze-in-job"() {
    const database = await openDatabase({ dir, mode: "real", log });
    await enqueue(database, [burn]);
    const run = () => {
      fs.writeSync(1, "frozen\n");
      Atomics.wait(new Int32Array(new SharedArrayBuffer(4)), 0, 0);
    };
    await startDispatcher({ database, now: () => 0, run, log });
  },

  async "freeze-in-creation"() {
    fs.promises.rename = () => {
      fs.writeSync(1, "frozen\n");
      Atomics.wait(new Int32Array(new SharedArrayBuffer(4)), 0, 0);
    };
    syncBuiltinESMExports();
    await openDatabase({ dir, mode: "real", log });
  },

  async "commit-to-failing-disk"() {
    const database = await openDatabase({ dir, mode: "real", log });
    fs.fsyncSync = () => {
      throw Object.assign(new Error("EIO: i/o error, fsync"), { code: "EIO" });
    };
    await database.transaction((sql) => enqueue(sql, [burn]));
    console.log("committed");
  },

  async "close-with-status-3"() {
    process.exitCode = 3;
    const database = await openDatabase({ mode: "simulated", log });
    await enqueue(database, [burn]);
    const run = () => Promise.reject(Object.assign(new Error("rate limited"), { retryAfter: 3000 }));
    const queue = await startDispatcher({ database, now: () => 0, run, log });
    await queue.settle();
    await queue.close();
    await database.close();
  },
};

await roles[role]();
