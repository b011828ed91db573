import { cp, mkdir, mkdtemp, readFile, rm, writeFile } from "node:fs/promises";
import { tmpdir } from "node:os";
import { dirname, join } from "node:path";
import type { Vehicle } from "../../policy/fleet/vehicle.ts";
import { readFleet } from "../../src/fleet/read.ts";
import { SAMPLE_FLEET } from "../../src/sandbox/scenario.ts";

export const RECORD = "records/kestrel-1";

/** A file's new contents, or null to delete it. */
type Edit = (text: string) => string | Uint8Array | null;

export const swap = (from: string | RegExp, to: string) => (text: string) => text.replace(from, to);

/** Reads a copy of a fleet with some files changed or added. */
export async function editedFleet(edits: Record<string, Edit>, fleet = SAMPLE_FLEET) {
  const dir = await mkdtemp(join(tmpdir(), "gonogo-fleet-"));
  try {
    await cp(fleet, dir, { recursive: true });
    for (const [file, edit] of Object.entries(edits)) {
      const path = join(dir, file);
      const contents = edit(await readFile(path, "utf8").catch(() => ""));
      await mkdir(dirname(path), { recursive: true });
      await (contents === null ? rm(path) : writeFile(path, contents));
    }
    return await readFleet(dir);
  } finally {
    await rm(dir, { recursive: true });
  }
}

/** The first vehicle of an edited fleet. */
export const edited = async (edits: Record<string, Edit>, fleet = SAMPLE_FLEET) =>
  (await editedFleet(edits, fleet)).vehicles[0] as Vehicle;
