import type { EphemerisOffset } from "../../physics/ephemeris/compare.ts";
import { type EphemerisSummary, findUncovered } from "../../physics/ephemeris/ephemeris.ts";
import { catalogId } from "../../physics/formats/element-set.ts";
import { DAY, type Instant } from "../../physics/time.ts";
import { formatDistance, formatDuration, formatTenths, formatUtc } from "../figures.ts";
import type { Fleet } from "./fleet.ts";
import { nameKey, type Vehicle } from "./vehicle.ts";

// When a team's own ephemeris can be relied on. Each reason is a phrase that can follow "our ephemeris".

/** A CDM's position of our vehicle against our own ephemeris, or why the two were not compared. */
export type EphemerisComparison = EphemerisOffset | { notCompared: string };

/** Why an ephemeris no longer describes the orbit at all. */
export function whyStale(
  { createdAt, coverage }: EphemerisSummary,
  { sky }: Pick<Fleet, "sky">,
  now: Instant,
): string | undefined {
  const endAt = coverage.at(-1)?.to ?? createdAt;
  if (endAt <= now) return `ended ${formatUtc(endAt)}`;
  return now - createdAt > sky.freshDays * DAY ? `is ${formatDuration(now - createdAt)} old` : undefined;
}

/** A burn moves a pass by seconds, but an approach by kilometres. So this rules out screening, and not passes. */
export const whyOutdated = (
  { createdAt }: EphemerisSummary,
  lastBurnEndAt: Instant | undefined,
): string | undefined =>
  lastBurnEndAt !== undefined && createdAt <= lastBurnEndAt ? "predates our last burn" : undefined;

/** The first time that it leaves out of those which the scheduled screen looks at. */
export function whyShort(
  { coverage }: EphemerisSummary,
  { sky }: Pick<Fleet, "sky">,
  now: Instant,
): string | undefined {
  const [gap] = findUncovered(coverage, { from: now, to: now + sky.screenDays * DAY });
  if (!gap) return undefined;
  const resumes = coverage.find(({ from }) => from >= gap.to);
  return resumes
    ? `has nothing from ${formatUtc(gap.from)} to ${formatUtc(resumes.from)}`
    : `ends ${formatUtc(gap.from)}, less than ${formatDuration(sky.screenDays * DAY)} ahead`;
}

/** Teams name a vehicle in many ways, so only a name or a number that belongs to another of theirs is held against a file. */
export function whyMisfiled(
  { objectId, objectName }: EphemerisSummary,
  vehicle: Vehicle,
  { vehicles }: Pick<Fleet, "vehicles">,
): string | undefined {
  const isNamed = (one: Vehicle) =>
    one.catalogId === catalogId(objectId) || nameKey(one.name) === nameKey(objectName);
  const other = vehicles.find((one) => one.catalogId !== vehicle.catalogId && isNamed(one));
  return other && `is of ${other.name}, not ${vehicle.name}`;
}

export const disagreesWithEphemeris = (comparison: EphemerisComparison | undefined): boolean =>
  !!comparison && "disagrees" in comparison && comparison.disagrees;

/** One sentence, without its full stop. */
export function describeComparison(comparison: EphemerisComparison): string {
  if ("notCompared" in comparison) return `Not compared with our ephemeris, which ${comparison.notCompared}`;
  const { distanceM, sigmas, hasOurCovariance, disagrees } = comparison;
  const apart = `The message puts us ${formatDistance(distanceM)} from our own ephemeris`;
  const measure = hasOurCovariance ? "the two covariances allow" : "its covariance allows (ours has none)";
  return disagrees
    ? `${apart}, more than ${measure}. One of the two orbits is wrong, so Pc may be too`
    : `${apart}, within what ${measure}: ${formatTenths(sigmas)} σ`;
}
