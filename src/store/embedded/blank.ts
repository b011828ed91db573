import { mkdir, readFile } from "node:fs/promises";
import { dirname } from "node:path";
import { PGlite } from "@electric-sql/pglite";
import { LATEST_SCHEMA_VERSION, runMigrations } from "bullmq";
import type { Logger } from "pino";
import writeFileAtomic from "write-file-atomic";
import { assetPath } from "../../assets.ts";
import { connectTo } from "./connection.ts";

/** A PostgreSQL cluster with only BullMQ's schema. Making one takes seconds, so it is cached inside the package. */
export async function blankCluster(log: Logger): Promise<Blob> {
  const path = await cachePath();
  return new Blob([await readFile(path).catch(() => makeAndCache(path, log))], { type: "application/gzip" });
}

/** PGlite is pinned to an exact version, so the pin names the format of its files. */
async function cachePath(): Promise<string> {
  const { dependencies } = JSON.parse(await readFile(assetPath("package.json"), "utf8"));
  const name = `pglite-${dependencies["@electric-sql/pglite"]}-bullmq-${LATEST_SCHEMA_VERSION}.tar.gz`;
  return assetPath("node_modules", ".cache", "gonogo", name);
}

async function makeAndCache(path: string, log: Logger): Promise<Buffer> {
  // The default 16 MB log segment would be unpacked at every start.
  const pglite = await PGlite.create({ initDbStartParams: ["--wal-segsize=1"] });
  await runMigrations(connectTo(pglite).pool);
  const archive = Buffer.from(await (await pglite.dumpDataDir("gzip")).arrayBuffer());
  await pglite.close();
  try {
    await mkdir(dirname(path), { recursive: true });
    await writeFileAtomic(path, archive);
  } catch (err) {
    log.debug(
      { err },
      "The blank database could not be cached, so the next new store will also start slowly",
    );
  }
  return archive;
}
