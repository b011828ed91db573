import { mkdtempSync, readFileSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { gunzipSync } from "node:zlib";
import { expect, onTestFinished } from "vitest";
import { createLog } from "../../src/log.ts";
import { Sandbox } from "../../src/sandbox/sandbox.ts";
import { versionOf } from "../../src/store/migrate.ts";
import { connect } from "../../src/store/open.ts";

// Version 0.1.0 ran the conjunction scenario with somebody on call, no catalogue and one-pixel charts. The burn was
// approved at 03:05 and the bot stopped at 03:10. The folder holds its run files and a pg_dump of its whole store,
// BullMQ's tables included. None of them is ever changed.
const FOLDER = join(import.meta.dirname, "released/0.1.0-burn-approved");
const readReleased = (name) => gunzipSync(readFileSync(join(FOLDER, `${name}.gz`))).toString();
const at = (time, sandbox) => Date.parse(`${new Date(sandbox.now).toISOString().slice(0, 10)}T${time}Z`);

/** Opens the released run in place, on the embedded store or on PostgreSQL at `url`, and follows it to its end. */
export async function expectReleasedBurnToFlyOnce(url?: string) {
  const dir = mkdtempSync(join(tmpdir(), "gonogo-released-"));
  const errors = [];
  const log = createLog("error", [], { write: (line) => errors.push(line) });
  for (const name of ["scenario.json", "progress.json", "slack.json"])
    writeFileSync(join(dir, name), readReleased(name));
  const released = await connect({ dir, url, log });
  await released.query("drop schema if exists bullmq cascade");
  await released.query(readReleased("store.sql"));
  expect(await versionOf(released)).toBe(1);
  const hashes = await released.query("select hash from events order by version");
  await released.close();

  const sandbox = await Sandbox.open({ dir, url, token: "a-token-for-the-tests", log });
  onTestFinished(async () => {
    await sandbox.close();
    rmSync(dir, { recursive: true });
  });
  await sandbox.server.listen({ host: "127.0.0.1", port: 0 });
  await sandbox.resume(sandbox.scenario);
  await sandbox.advanceTo(at("03:25", sandbox));
  expect(sandbox.uplinked).toEqual([]);

  // A second start, with the heater on, must not repeat anything.
  await sandbox.advanceTo(at("04:00", sandbox));
  await sandbox.resume(sandbox.scenario);
  await sandbox.advanceTo(sandbox.scenario.endsAt);
  expect(sandbox.uplinked.map(({ step }) => step)).toEqual(["preheat", "burn"]);

  const [card, ...replies] = sandbox.slack.messages();
  expect(replies.filter(({ threadTs }) => threadTs !== card.ts)).toEqual([]);
  const thread = replies.map(({ text }) => text).join("\n");
  expect(thread.match(/Authorised by|Preheat commanded|Burn commanded|Burn flown|Closed/g)).toEqual([
    "Authorised by",
    "Preheat commanded",
    "Burn commanded",
    "Burn flown",
    "Closed",
  ]);
  expect(await sandbox.services.audit(hashes.at(-1).hash)).toMatchObject({
    problems: [],
    underOtherRules: 0,
  });
  expect(errors).toEqual([]);
}
