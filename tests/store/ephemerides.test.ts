import { createWriteStream, mkdtempSync, rmSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { pipeline } from "node:stream/promises";
import { expect, onTestFinished, test } from "vitest";
import { DAY, HOUR } from "../../physics/time.ts";
import { openEphemerides } from "../../src/ephemerides.ts";
import { createLog } from "../../src/log.ts";
import { backUp } from "../../src/store/backup/dump.ts";
import { restore } from "../../src/store/backup/restore.ts";
import { connect } from "../../src/store/open.ts";
import * as physics from "../../src/workers/tasks.ts";
import { buildOem, lowOrbitAt, LOW_ORBIT_EPOCH as T0 } from "../oem-builder.ts";

test("the ephemeris last sent for each vehicle outlasts a backup and a rename, and a bad one does not replace it", async () => {
  const log = createLog("silent");
  const dir = mkdtempSync(join(tmpdir(), "gonogo-backup-"));
  const [original, copy] = [await connect({ log }), await connect({ log })];
  onTestFinished(async () => {
    await Promise.all([original.close(), copy.close()]);
    rmSync(dir, { recursive: true });
  });
  await restore(original, join(import.meta.dirname, "released", "0.1.0-burn-flown.gz"), log);
  const [first, second] = [
    { name: "EP-1", catalogId: 1 },
    { name: "EP-2", catalogId: 2 },
  ];
  const open = (database) =>
    openEphemerides(database, () => ({ fleet: { vehicles: [first, second] }, physics, now: () => T0 }));
  const oemOf = (id, createdAt) =>
    buildOem([{ from: T0, to: T0 + HOUR, stateAt: lowOrbitAt }], { id, createdAt });

  const sent = open(original);
  await sent.save(first, oemOf("1", T0 - HOUR));
  await sent.save(first, oemOf("1", T0 + DAY));
  await sent.save(second, oemOf("2", T0));
  expect(await sent.save(first, oemOf("2", T0))).toEqual({ refused: "this ephemeris is of EP-2, not EP-1" });

  await pipeline(await backUp(original), createWriteStream(join(dir, "backup.gz")));
  await restore(copy, join(dir, "backup.gz"), log);
  const { held } = await open(copy).find({ ...first, name: "OSPREY", names: ["EP-1", "OSPREY"] });
  expect([held.oem.text, held.summary.createdAt]).toEqual([oemOf("1", T0 + DAY), T0]);
  expect((await open(copy).find(second)).held.oem.text).toBe(oemOf("2", T0));
});
