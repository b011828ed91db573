import { join } from "node:path";
import { expect, test } from "vitest";
import { DAY, HOUR } from "../../physics/time.ts";
import { checkContacts } from "../../src/doctor/contacts.ts";
import { readFleet } from "../../src/fleet/read.ts";
import { createLog } from "../../src/log.ts";
import { serialise } from "../../src/store/logs/formats.ts";
import { openDatabase } from "../../src/store/open.ts";
import { writeFleet } from "./one-vehicle-fleet.ts";

test("doctor sees that the contacts which came over HTTP have run out", async () => {
  const folder = writeFleet({});
  const [fleet, data, log] = [await readFleet(folder), join(folder, "data"), createLog("silent")];
  const check = () => checkContacts({ fleet, options: { fleet: folder, data }, log });
  expect(await check()).toEqual([]);

  const from = Date.now() - DAY;
  const ledger = serialise({ booking: { contacts: [{ station: "Polar", from, to: from + HOUR }] } });
  const database = await openDatabase({ dir: data, mode: "real", log });
  await database.query("insert into logs (id, version, head, ledger) values ('EP-1', 1, '', $1)", [ledger]);
  await database.close();
  expect(await check()).toMatchObject([{ ok: false, detail: "EP-1 has no contact ahead" }]);
});
