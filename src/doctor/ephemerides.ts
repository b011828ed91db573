import { summariseEphemeris } from "../../physics/ephemeris/ephemeris.ts";
import { formatUtc } from "../../policy/figures.ts";
import { whyMisfiled, whyShort, whyStale } from "../../policy/fleet/ephemeris.ts";
import type { Fleet } from "../../policy/fleet/fleet.ts";
import type { Vehicle } from "../../policy/fleet/vehicle.ts";
import { readEphemerisFile } from "../catalog/read-ephemeris.ts";
import { type CheckResult, checkFailed, checkPassed, type DoctorCheck } from "./check.ts";

async function checkFile(fleet: Fleet, vehicle: Vehicle, path: string): Promise<CheckResult> {
  const summary = await readEphemerisFile(path).then(summariseEphemeris, (error: Error) => error);
  if (summary instanceof Error)
    return checkFailed("ephemeris", summary.message, "docs/ephemerides.md says what is read.");
  const now = Date.now();
  const trouble =
    whyMisfiled(summary, vehicle, fleet) ?? whyStale(summary, fleet, now) ?? whyShort(summary, fleet, now);
  if (trouble)
    return checkFailed(
      "ephemeris",
      `${path} ${trouble}`,
      `Replace it with a new one of ${vehicle.name}, or delete it.`,
    );
  const { coverage, hasCovariance, caveats } = summary;
  const covariance = hasCovariance ? "with covariance" : "without the covariance that providers ask for";
  const detail = `${vehicle.name}: until ${formatUtc(coverage.at(-1)?.to ?? now)}, ${covariance}`;
  return checkPassed("ephemeris", [detail, ...caveats].join(". "));
}

/** The files of the fleet folder. One that is sent over HTTP is checked as it arrives. */
export const checkEphemerisFiles: DoctorCheck = async ({ fleet }) =>
  Promise.all(
    fleet?.vehicles.flatMap((one) => (one.ephemerisFile ? checkFile(fleet, one, one.ephemerisFile) : [])) ??
      [],
  );
