import { createWriteStream, mkdtempSync, rmSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { pipeline } from "node:stream/promises";
import { expect, onTestFinished, test } from "vitest";
import { createLog } from "../../src/log.ts";
import { backUp } from "../../src/store/backup/dump.ts";
import { restore } from "../../src/store/backup/restore.ts";
import { connect } from "../../src/store/open.ts";
import { openDocumentStores } from "../../src/store/tables/documents.ts";
import { cdmText } from "../cdm-builder.ts";

test("a CDM's text comes back whole through a backup, whether this release stored it or 0.1.0 did", async () => {
  const log = createLog("silent");
  const dir = mkdtempSync(join(tmpdir(), "gonogo-backup-"));
  const [original, copy] = [await connect({ log }), await connect({ log })];
  onTestFinished(async () => {
    await Promise.all([original.close(), copy.close()]);
    rmSync(dir, { recursive: true });
  });
  await restore(original, join(import.meta.dirname, "released", "0.1.0-burn-flown.gz"), log);
  const [released] = await original.query("select id, source from messages where source like '%CCSDS_CDM%'");
  const text = `${cdmText()}COMMENT Tromsø \0 🛰\r\n`;
  await openDocumentStores(original).cdms.save("new", text);

  await pipeline(await backUp(original), createWriteStream(join(dir, "backup.gz")));
  await restore(copy, join(dir, "backup.gz"), log);

  const { cdms } = openDocumentStores(copy);
  expect(await cdms.find("new")).toBe(text);
  expect(await cdms.find(released.id)).toBe(JSON.parse(released.source));
  expect(await cdms.find("absent")).toBeUndefined();
});
