import { createHash } from "node:crypto";
import type { Burn } from "../physics/avoidance/burn.ts";
import type { CdmObject } from "../physics/formats/cdm/cdm.ts";
import type { CandidateFiles, CandidateRequest } from "../physics/formats/screenable.ts";
import type { Instant } from "../physics/time.ts";
import { governingAssessment } from "../policy/conjunction/approach.ts";
import { formatUtc } from "../policy/figures.ts";
import { type EphemerisComparison, whyOutdated, whyStale } from "../policy/fleet/ephemeris.ts";
import type { Vehicle } from "../policy/fleet/vehicle.ts";
import type { IncidentContext } from "../policy/incident/context.ts";
import { listBurnsLacked } from "../policy/provider-screening/other-burns.ts";
import { fingerprintBurns } from "../policy/provider-screening/provider-screening.ts";
import type { OemText } from "./ports/ephemerides.ts";
import type { Services } from "./ports/services.ts";

// What the bot does with a vehicle's own ephemeris.

type Needs = Pick<Services, "now" | "fleet" | "logs" | "physics" | "ephemerides">;

const DEFAULT_THRUST_ERROR_PCT = 3;

/** Good enough for passes and sunlight. */
export async function findFreshOem(services: Needs, vehicle: Vehicle): Promise<OemText | undefined> {
  const { held } = await services.ephemerides.find(vehicle);
  return held && !whyStale(held.summary, services.fleet, services.now()) ? held.oem : undefined;
}

/** Good enough to screen on, or else why not, as a phrase that can follow "our ephemeris". Empty if there is none. */
export async function findCurrentOem(
  services: Needs,
  vehicle: Vehicle,
): Promise<{ oem?: OemText; createdAt?: Instant; unusable?: string }> {
  const { held, fileProblem } = await services.ephemerides.find(vehicle);
  if (!held) return fileProblem ? { unusable: "cannot be read" } : {};
  const { ledger } = await services.logs.state(vehicle.name);
  const unusable =
    whyStale(held.summary, services.fleet, services.now()) ?? whyOutdated(held.summary, ledger.lastBurnEndAt);
  return unusable ? { unusable } : { oem: held.oem, createdAt: held.summary.createdAt };
}

/** Undefined for a vehicle that has no ephemeris. */
export async function compareWithOurs(
  services: Needs,
  vehicle: Vehicle,
  { body, frame }: CdmObject,
  tca: Instant,
): Promise<EphemerisComparison | undefined> {
  const { oem, unusable } = await findCurrentOem(services, vehicle);
  if (!oem) return unusable ? { notCompared: unusable } : undefined;
  const offset = await services.physics.compareWithEphemeris({ oem, at: tca, body, frame });
  return offset ?? { notCompared: `does not cover ${formatUtc(tca)}` };
}

/** A provider gives this name back in each CDM. Its word CANDIDATE makes those a what-if, and the rest tells the option. */
export function nameCandidate(catalogId: number | string, burns: Burn[]): string {
  return `GONOGO-CANDIDATE-${catalogId}-${createHash("sha256").update(fingerprintBurns(burns)).digest("hex").slice(0, 12)}`;
}

export const describeCandidate = (
  {
    name,
    catalogId,
    propulsion,
    drag,
  }: { name: string; catalogId: number | string } & Pick<Vehicle, "propulsion" | "drag">,
  burns: Burn[],
  times: Pick<CandidateRequest, "now" | "tca">,
): CandidateRequest => ({
  ...times,
  name,
  catalogId,
  burns,
  messageId: nameCandidate(catalogId, burns),
  // Without a working thruster, the "burn" is a spell of drag.
  thrustErrorPct:
    (propulsion?.status === "working" ? propulsion.thrustErrorPct : drag?.densityErrorPct) ??
    DEFAULT_THRUST_ERROR_PCT,
});

type Trajectory = Extract<CandidateFiles, { status: "built" }>;

/** There are several trajectories, likeliest first, if it is not known which other burns our ephemeris has. */
export type Candidate = { status: "built"; trajectories: Trajectory[] } | Exclude<CandidateFiles, Trajectory>;

function describeOtherBurns([first, ...more]: Burn[]): string {
  if (!first) return "It adds no other approved burn.";
  return `It adds the approved burn of ${formatUtc(first.startAt)}${more.length > 0 ? ` and ${more.length} more` : ""}.`;
}

/** Our ephemeris with an incident's burns and the other approved ones, for a provider to screen. Undefined for a vehicle that has no ephemeris. */
export async function buildCandidate(
  services: Needs,
  context: IncidentContext,
  vehicle: Vehicle,
  burns: Burn[],
): Promise<Candidate | undefined> {
  const { oem, createdAt = 0, unusable } = await findCurrentOem(services, vehicle);
  if (!oem) return unusable ? { status: "not_built", reason: `our ephemeris ${unusable}` } : undefined;
  const tca = governingAssessment(context.incident)?.tca;
  const request = describeCandidate(vehicle, burns, { now: services.now(), tca });
  const sets = listBurnsLacked(context, createdAt);
  const trajectories: Trajectory[] = [];
  for (const [index, otherBurns] of sets.entries()) {
    const messageId = index === 0 ? request.messageId : `${request.messageId}-${index + 1}`;
    const files = await services.physics.writeCandidate({ oem, ...request, otherBurns, messageId });
    if (files.status === "not_built") return files;
    const notes = [
      sets.length > 1 && `One of ${sets.length} to screen: our ephemeris may have other burns already.`,
      (sets.length > 1 || otherBurns.length > 0) && describeOtherBurns(otherBurns),
    ].filter((note) => note !== false);
    trajectories.push({ ...files, caveats: [...notes, ...files.caveats] });
  }
  return { status: "built", trajectories };
}
