import { join } from "node:path";
import { expect, onTestFinished, test } from "vitest";
import { readFleet } from "../../src/fleet/read.ts";
import { createLog } from "../../src/log.ts";
import { SAMPLE_FLEET } from "../../src/sandbox/scenario.ts";
import { restore } from "../../src/store/backup/restore.ts";
import { openLogs } from "../../src/store/logs/vehicle-logs.ts";
import { logsByName, registerFleet } from "../../src/store/logs/vehicle-names.ts";
import { connect } from "../../src/store/open.ts";

test("a store of 0.1.0 that first opens under a new name gives the vehicle its log", async () => {
  const log = createLog("silent");
  const database = await connect({ log });
  onTestFinished(() => database.close());
  await restore(database, join(import.meta.dirname, "released", "0.1.0-burn-flown.gz"), log);
  const written = await readFleet(SAMPLE_FLEET);
  const register = (changes) =>
    registerFleet(database, { ...written, vehicles: [{ ...written.vehicles[0], ...changes }] });

  await expect(register({ name: "OSPREY", catalogId: 61234 })).rejects.toThrow("KESTREL-1 (99001) is gone");
  const { fleet, changes } = await register({ name: "OSPREY" });
  expect(changes).toEqual(["KESTREL-1 (99001) is now OSPREY (99001)."]);
  const logs = logsByName(
    openLogs(database, () => {}),
    () => fleet,
  );
  expect((await logs.state("OSPREY")).ledger.spentMps).toBeCloseTo(0.16, 2);
});
