import { createHash } from "node:crypto";
import { stat } from "node:fs/promises";
import type { Ephemerides, HeldEphemeris } from "../handlers/ports/ephemerides.ts";
import type { Services } from "../handlers/ports/services.ts";
import { MAX_OEM_BYTES } from "../physics/formats/oem/read.ts";
import { whyMisfiled } from "../policy/fleet/ephemeris.ts";
import type { Vehicle } from "../policy/fleet/vehicle.ts";
import { readInput } from "./input-file.ts";
import type { Sql } from "./store/database.ts";
import { openSentEphemerides } from "./store/tables/ephemerides.ts";

type Found = Awaited<ReturnType<Ephemerides["find"]>>;

/**
 * Ephemerides from the fleet folder and from the store. They are no part of the fleet itself: they change several
 * times a day, and a damaged one must not hold up an edit to the rota.
 */
export function openEphemerides(
  sql: Sql,
  services: () => Pick<Services, "now" | "fleet" | "physics">,
): Ephemerides {
  const sent = openSentEphemerides(sql);
  const files = new Map<string, { stamp: string; found: Promise<Found> }>();

  async function examine(vehicle: Vehicle, text: string, source: HeldEphemeris["source"]) {
    const { now, fleet, physics } = services();
    const oem = { text, digest: createHash("sha256").update(text).digest("hex") };
    const summary = await physics.summariseEphemeris(oem);
    if ("refused" in summary) return summary;
    const misfiled = whyMisfiled(summary, vehicle, fleet);
    if (misfiled) return { refused: `this ephemeris ${misfiled}` };
    // A date in the future would keep it fresh, and ahead of its successors, for too long.
    return { oem, source, summary: { ...summary, createdAt: Math.min(summary.createdAt, now()) } };
  }

  /** A file that is half written or damaged leaves its last good contents in use. */
  async function readFile(vehicle: Vehicle, path: string, last: Promise<Found> | undefined): Promise<Found> {
    try {
      return await readInput(path, MAX_OEM_BYTES, async (bytes) => {
        const held = await examine(vehicle, new TextDecoder().decode(bytes), "file");
        if ("refused" in held) throw new Error(held.refused);
        return { held };
      });
    } catch (error) {
      return { held: (await last)?.held, fileProblem: (error as Error).message };
    }
  }

  async function findInFolder(vehicle: Vehicle, path: string): Promise<Found> {
    const stats = await stat(path).catch(() => undefined);
    const stamp = `${stats?.ino} ${stats?.size} ${stats?.ctimeMs}`;
    const last = files.get(path);
    const found = last?.stamp === stamp ? last.found : readFile(vehicle, path, last?.found);
    files.set(path, { stamp, found });
    return found;
  }

  return {
    async find(vehicle) {
      const { held, fileProblem }: Found = vehicle.ephemerisFile
        ? await findInFolder(vehicle, vehicle.ephemerisFile)
        : {};
      const stored = await sent.find(vehicle);
      const isNewer = stored && stored.summary.createdAt >= (held?.summary.createdAt ?? -Infinity);
      return { held: isNewer ? stored : held, fileProblem };
    },

    async save(vehicle, text) {
      const held = await examine(vehicle, text, "http");
      if (!("refused" in held)) await sent.save(vehicle, held);
      return held;
    },
  };
}
