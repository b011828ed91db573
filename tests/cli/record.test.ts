import { execFile, spawn } from "node:child_process";
import { once } from "node:events";
import { mkdtempSync, readFileSync, rmSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { afterAll, expect, test } from "vitest";
import { createLog } from "../../src/log.ts";
import { auditStore } from "../../src/store/logs/audit.ts";
import { chainHash } from "../../src/store/logs/hash-chain.ts";
import { openDatabase } from "../../src/store/open.ts";
import { cdmText } from "../cdm-builder.ts";

const CLI = "dist/src/cli/main.js";
const dir = mkdtempSync(join(tmpdir(), "gonogo-record-"));
afterAll(() => rmSync(dir, { recursive: true }));

const gonogo = (...args) =>
  new Promise((resolve) => {
    execFile("node", [CLI, ...args, "--data", dir], (error, stdout, stderr) =>
      resolve({ status: error?.code ?? 0, stdout, stderr }),
    );
  });

test("the record reads the same from a running bot and from its store, and the audit finds each kind of tampering", async () => {
  const bot = spawn("node", [CLI, "sandbox", "--port", "0", "--data", dir]);
  const exited = once(bot, "exit");
  let running = {};
  try {
    const [address] = /http:\S+/.exec(String(await once(bot.stdout, "data")));
    const headers = { authorization: `Bearer ${readFileSync(join(dir, "api-token"), "utf8")}` };
    const body = cdmText({ createdAt: Date.now(), tca: Date.now() + 3 * 3_600_000 });
    await fetch(`${address}/v1/cdms`, { method: "POST", headers, body });
    const incident = async () => (await fetch(`${address}/v1/incidents/KESTREL-1-0001`, { headers })).json();
    await expect.poll(async () => (await incident()).events.at(-1).type).toBe("Briefed");
    running = await gonogo("export", "KESTREL-1-0001", "--json");
    expect(await gonogo("audit", "verify")).toMatchObject({
      status: 0,
      stdout: expect.stringContaining("1 decisions computed again"),
    });
    expect(await gonogo("export", "none")).toMatchObject({
      status: 1,
      stderr: expect.stringContaining("no such incident"),
    });
  } finally {
    bot.kill();
    await exited;
  }
  expect(await gonogo("export", "KESTREL-1-0001", "--json")).toEqual(running);

  const { events } = JSON.parse(running.stdout);
  const last = events.at(-1);
  const database = await openDatabase({ dir, mode: "simulated", log: createLog("silent") });
  const problemsAfter = async (tamper, head) => {
    let problems = [];
    const undone = database.transaction(async (sql) => {
      await tamper(sql);
      problems = (await auditStore(sql, head)).problems;
      throw new Error("roll back");
    });
    await expect(undone).rejects.toThrow("roll back");
    return problems.join("\n");
  };
  const forge = async (sql) => {
    let head = "0".repeat(64);
    for (const row of await sql.query("select version, body from events order by version")) {
      const body = row.body.replace('"tier":"gated"', '"tier":"auto"');
      head = chainHash(head, body);
      await sql.query("update events set body = $1, hash = $2 where version = $3", [body, head, row.version]);
    }
    await sql.query("update logs set head = $1", [head]);
  };
  const run = (text) => (sql) => sql.query(text);

  expect(await problemsAfter(run("update events set body = replace(body, '1', '2') where version = 2"))).toBe(
    "KESTREL-1: event 2 has been changed",
  );
  expect(await problemsAfter(run("delete from events where version = 3"))).toBe(
    "KESTREL-1: event 3 is missing",
  );
  expect(await problemsAfter(run(`delete from events where version = ${last.version}`))).toContain(
    "is missing",
  );
  expect(await problemsAfter(forge, last.hash)).toMatch(
    /stored as auto, but its inputs give gated.*cut short or rewritten/s,
  );
  await database.query("delete from events where version = 3");
  await database.close();
  expect((await gonogo("audit", "verify")).status).toBe(1);
});
