import { createWriteStream, mkdtempSync, rmSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { pipeline } from "node:stream/promises";
import { expect, onTestFinished, test } from "vitest";
import { submit } from "../../handlers/submit.ts";
import { createLog } from "../../src/log.ts";
import { backUp } from "../../src/store/backup/dump.ts";
import { restore } from "../../src/store/backup/restore.ts";
import { openLogs } from "../../src/store/logs/vehicle-logs.ts";
import { connect } from "../../src/store/open.ts";
import { fleetWith, span, T } from "../policy/incident/givens.ts";

test("contacts that came over HTTP outlast a backup", async () => {
  const log = createLog("silent");
  const dir = mkdtempSync(join(tmpdir(), "gonogo-contacts-"));
  const [original, copy] = [await connect({ log }), await connect({ log })];
  onTestFinished(() =>
    Promise.all([original.close(), copy.close()]).then(() => rmSync(dir, { recursive: true })),
  );
  await restore(original, join(import.meta.dirname, "released", "0.1.0-burn-flown.gz"), log);

  const contacts = [{ station: "Polar", ...span(300, 310) }];
  const none = () => undefined;
  const services = {
    now: () => T(200),
    fleet: fleetWith(),
    linkTo: none,
    telemetryOf: none,
    logs: openLogs(original, none),
  };
  await submit(services, "KESTREL-1", { type: "bookContacts", contacts });

  const path = join(dir, "backup.gz");
  await pipeline(await backUp(original), createWriteStream(path));
  await restore(copy, path, log);
  expect((await openLogs(copy, none).state("KESTREL-1")).ledger.booking.contacts).toEqual(contacts);
});
