import { mkdir, writeFile } from "node:fs/promises";
import { join } from "node:path";
import { describeCandidate } from "../../../handlers/ephemerides.ts";
import { compareWithEphemeris } from "../../../physics/ephemeris/compare.ts";
import { type Ephemeris, summariseEphemeris } from "../../../physics/ephemeris/ephemeris.ts";
import { writeCandidate } from "../../../physics/formats/screenable.ts";
import type { Instant } from "../../../physics/time.ts";
import { formatUtc } from "../../../policy/figures.ts";
import { describeComparison, type EphemerisComparison, whyStale } from "../../../policy/fleet/ephemeris.ts";
import type { Fleet } from "../../../policy/fleet/fleet.ts";
import type { Vehicle } from "../../../policy/fleet/vehicle.ts";
import { readEphemerisFile } from "../../catalog/read-ephemeris.ts";
import type { PlanReport } from "./report.ts";

// What `gonogo plan` does with our own ephemeris.

/** `unusable` is a phrase that can follow "our ephemeris". Both are absent for a vehicle that has none. */
export interface PlanEphemeris {
  ephemeris?: Ephemeris;
  unusable?: string;
}

interface EphemerisReport {
  comparison: EphemerisComparison;
  /** The paths that were written. */
  files: string[];
  notes: string[];
}

/** A bad file is named and fails the run, but the burns are still planned. */
export async function loadEphemeris(
  path: string | undefined,
  fleet: Pick<Fleet, "sky">,
  now: Instant,
): Promise<PlanEphemeris> {
  if (path === undefined) return {};
  try {
    const ephemeris = await readEphemerisFile(path);
    const unusable = whyStale(summariseEphemeris(ephemeris), fleet, now);
    return unusable ? { unusable } : { ephemeris };
  } catch (error) {
    console.error((error as Error).message);
    process.exitCode = 1;
    return { unusable: "cannot be read" };
  }
}

/** Compares the message with our ephemeris. Given a folder, it writes each option there for a provider to screen. */
export async function reportOnEphemeris(
  plan: PlanReport & PlanEphemeris & { vehicle?: Vehicle },
  exportDir: string | undefined,
): Promise<EphemerisReport | undefined> {
  const { cdm, index, now, options, ephemeris, unusable } = plan;
  if (!ephemeris) {
    if (exportDir !== undefined)
      refuseExport(
        unusable ? `our ephemeris ${unusable}` : "there is no ephemeris; give one with --ephemeris",
      );
    return unusable ? { comparison: { notCompared: unusable }, files: [], notes: [] } : undefined;
  }
  const { id, name, body, frame } = cdm.objects[index];
  const comparison = compareWithEphemeris(ephemeris, { at: cdm.tca, body, frame }) ?? {
    notCompared: `does not cover ${formatUtc(cdm.tca)}`,
  };
  const [files, notes]: [string[], Set<string>] = [
    [],
    new Set(ephemeris.caveats.map((one) => `Our ephemeris: ${one}`)),
  ];
  if (exportDir === undefined) {
    const offer =
      options.length > 0
        ? ["For an OEM and an OCM of each option that a provider can screen, add --export DIR."]
        : [];
    return { comparison, files, notes: [...notes, ...offer] };
  }
  for (const { kind, burns } of options) {
    const built = writeCandidate(
      ephemeris,
      describeCandidate(plan.vehicle ?? { name, catalogId: id }, [...burns], { now, tca: cdm.tca }),
    );
    if (built.status === "not_built") {
      refuseExport(`for ${kind}, ${built.reason}`);
      continue;
    }
    await mkdir(exportDir, { recursive: true });
    for (const ending of ["oem", "ocm"] as const) {
      const path = join(exportDir, `${kind}.${ending}`);
      await writeFile(path, built[ending]);
      files.push(path);
    }
    for (const caveat of built.caveats.filter((one) => !ephemeris.caveats.includes(one)))
      notes.add(`The export: ${caveat}`);
  }
  return { comparison, files, notes: [...notes] };
}

function refuseExport(reason: string): void {
  console.error(`No trajectory to screen: ${reason}.`);
  process.exitCode = 1;
}

export const formatEphemerisReport = ({ comparison, files, notes }: EphemerisReport): string =>
  [
    `${describeComparison(comparison)}.`,
    ...(files.length > 0 ? [`Wrote ${files.join(", ")}.`] : []),
    ...notes,
  ].join("\n");
