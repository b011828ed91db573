import { expect, onTestFinished, test } from "vitest";
import { createLog } from "../../src/log.ts";
import { connect, openDatabase } from "../../src/store/open.ts";
import { createWriteProbe } from "../../src/store/write-probe.ts";
import { startPostgres } from "./servers.ts";

const log = createLog("silent");

test("a PostgreSQL server that has gone read-only, as hosted ones do on a full disk, is found out", async () => {
  const postgres = await startPostgres();
  onTestFinished(() => postgres.stop());
  const url = await postgres.database();
  const name = new URL(url).pathname.slice(1);
  const writable = await openDatabase({ url, mode: "simulated", log });
  const probe = () => createWriteProbe(writable, log)();
  expect([await probe(), await probe()]).toEqual([undefined, undefined]);

  await writable.query(`revoke temporary on database ${name} from public, gonogo`);
  expect(await probe()).toBeUndefined();

  await writable.query(`alter database ${name} set default_transaction_read_only = on`);
  await writable.close();
  const readOnly = await connect({ url, log });
  expect(await createWriteProbe(readOnly, log)()).toMatch(/cannot be written/);
  await readOnly.close();
});
