import { orbitPeriodS, secondsPerRadian } from "../orbit/propagate.ts";
import { findSunlitSpans, followOrbit } from "../orbit/sunlight.ts";
import { norm, subtract } from "../orbit/vector.ts";
import type { Body, Conjunction } from "../probability/conjunction.ts";
import { DAY, type Instant, SECOND, type Span, without } from "../time.ts";
import { type Aim, type ArcSpacing, DELTA_V_STEP_MPS, layOutBurns, nextSecond } from "./arcs.ts";
import type { Manoeuvre } from "./burn.ts";
import { missOf } from "./closest-approach.ts";
import { type DragAreas, layOutSpell, listDragChangesMps2, shortestSpellS } from "./drag.ts";
import type { BurnLoading } from "./loading.ts";

/** What the vehicle can fly, and what a burn has to achieve. */
export interface BurnLimits {
  earliestStartAt: Instant;
  /** Ignition of the planned option. */
  plannedStartAt?: Instant;
  /** The floor for the planned option, which may be earlier than `earliestStartAt` and defaults to it. */
  notBeforeAt?: Instant;
  /** Search from here on, unless nothing there reaches the target. */
  preferredFromAt?: Instant;
  /** No thrust inside these, for an ignition on time. */
  keepOut: Span[];
  /** Without it, burns are impulsive. */
  accelerationMps2?: number;
  maxDurationS?: number;
  /** The least time from the end of one burn to the next ignition. Without it, a manoeuvre is one burn. */
  restS?: number;
  sunlitOnly?: boolean;
  /** When the vehicle is in sunlight. By default, the message's state is flown to find out. */
  sunlit?: Span[];
  /** The vehicle changes its attitude and fires nothing, so the thruster's limits do not apply. */
  drag?: DragAreas;
  /** The target must hold with this share more or less thrust, or of the air's density. */
  thrustError?: number;
  loading?: BurnLoading;
  /** The cheapest option should leave time for the latest, should its first burn fail. */
  keepReserve?: boolean;
  /** Each option comes with the burns that stop its drift. Both together may cost this much. */
  returnToSlot?: { budgetMps: number };
  /** The thruster's least impulse. */
  minDeltaVMps: number;
  /** For all the burns of a manoeuvre together. */
  maxDeltaVMps: number;
  targetPc: number;
  leastMissM: number;
  /** Ignition may slip this long. The Pc target must still hold then; the least miss need not. */
  lateS: number;
}

/** The burns that can be flown within one stretch of time. */
export interface FlyableBurns {
  /** From the first ignition to the last end of thrust. */
  span: Span;
  /** The whole seconds at which a window for thrust opens, or has just room for the least burn. */
  edges: Instant[];
  /** The commandable manoeuvre nearest to this size that can be flown, if any can. */
  nearest(aim: Aim, sizeMps: number): Manoeuvre | undefined;
  /** A change of size that is sure to give another manoeuvre. */
  stepMps: number;
  /** In order. */
  windows: Span[];
  /** The same, with the later burns of a manoeuvre spaced in other ways. */
  respaced: FlyableBurns[];
}

/** No burn starts longer than this before closest approach. */
export const MAX_LEAD = 14 * DAY;

const CLEARANCE_S = 60;
const ENCOUNTER_SIGMAS = 4;
/** Kept clear at each end of a shadow, because drag and the burns themselves shift it. */
const SHADOW_MARGIN = 30 * SECOND;

/** What the limits leave of the time from `fromAt` to the encounter. */
export const findFlyableBurns = (
  conjunction: Conjunction,
  limits: BurnLimits,
  fromAt: Instant,
): FlyableBurns =>
  findFlyableBurnsIn(conjunction, limits, {
    from: Math.max(fromAt, conjunction.tca - MAX_LEAD),
    to: conjunction.tca - (encounterS(conjunction) + CLEARANCE_S + limits.lateS) * SECOND,
  });

/** What the limits leave of any span. */
export function findFlyableBurnsIn(conjunction: Conjunction, limits: BurnLimits, span: Span): FlyableBurns {
  const { accelerationMps2 = Infinity, maxDurationS = Infinity, maxDeltaVMps, restS, loading, drag } = limits;
  const windows = findWindows(conjunction, limits, span);

  function describe(nearest: FlyableBurns["nearest"], leastS: number, stepMps: number): FlyableBurns {
    const edges = windows
      .flatMap(({ from, to }) => [nextSecond(from), nextSecond(to - leastS * SECOND) - SECOND])
      .filter((startAt) => [1, -1].some((t) => nearest({ startAt, direction: { r: 0, t, n: 0 } }, 0)));
    return { span, edges, nearest, stepMps, windows, respaced: [] };
  }

  if (drag) {
    const oneSecondMps = Math.max(0, ...listDragChangesMps2(conjunction, drag).map(Math.abs));
    return describe(
      (aim, sizeMps) => layOutSpell(conjunction, drag, windows, aim, sizeMps),
      shortestSpellS(conjunction),
      oneSecondMps,
    );
  }
  const leastMps = Math.max(limits.minDeltaVMps, DELTA_V_STEP_MPS);
  const orbitMs = orbitPeriodS(conjunction.ours) * SECOND;
  const arcLimits = {
    windows,
    accelerationMps2,
    maxDurationS,
    leastMps,
    maxDeltaVMps,
    restS,
    loading,
    orbitMs,
  };
  const spaced = (spacing: ArcSpacing) => (aim: Aim, sizeMps: number) =>
    layOutBurns(arcLimits, spacing, aim, sizeMps);
  const packed = describe(
    spaced("packed"),
    (leastMps + DELTA_V_STEP_MPS) / accelerationMps2,
    DELTA_V_STEP_MPS,
  );
  const others = restS === undefined ? [] : (["whole", "each_orbit"] as const);
  return { ...packed, respaced: others.map((spacing) => ({ ...packed, nearest: spaced(spacing) })) };
}

/** The same limits with the sunlight before closest approach worked out, so that each search need not do it. */
export function withSunlight(conjunction: Conjunction, limits: BurnLimits): BurnLimits {
  if (!limits.sunlitOnly) return limits;
  const { earliestStartAt, notBeforeAt = earliestStartAt } = limits;
  const from = Math.max(Math.min(earliestStartAt, notBeforeAt), conjunction.tca - MAX_LEAD);
  return { ...limits, sunlit: findSunlight(conjunction, limits, { from, to: conjunction.tca }) };
}

const findSunlight = (
  { ours, tca }: Conjunction,
  { sunlit, lateS }: BurnLimits,
  { from, to }: Span,
): Span[] =>
  sunlit ??
  findSunlitSpans(followOrbit(ours, tca), {
    from: from - SHADOW_MARGIN,
    to: to + SHADOW_MARGIN + lateS * SECOND,
  });

function findWindows(conjunction: Conjunction, limits: BurnLimits, span: Span): Span[] {
  const open = limits.sunlitOnly
    ? findSunlight(conjunction, limits, span).map(({ from, to }) => ({
        from: Math.max(span.from, from + SHADOW_MARGIN),
        to: Math.min(span.to, to - SHADOW_MARGIN - limits.lateS * SECOND),
      }))
    : [span];
  return limits.keepOut.reduce<Span[]>(without, open).filter(({ from, to }) => from < to);
}

/**
 * How long before closest approach the objects could already touch: seconds for a crossing, up to half an orbit
 * for a slow drift. The probability after a burn knows only the new orbit, so the burn must be over by then.
 */
function encounterS(conjunction: Conjunction): number {
  const { ours, other, hbrM } = conjunction;
  const reachM =
    ENCOUNTER_SIGMAS * Math.sqrt(varianceM2(ours) + varianceM2(other)) + missOf(conjunction) + hbrM;
  return Math.min(
    reachM / norm(subtract(other.velocityMps, ours.velocityMps)),
    Math.PI * secondsPerRadian(ours),
  );
}

const varianceM2 = ({ covarianceRtn }: Body): number =>
  covarianceRtn.slice(0, 3).reduce((sum, row, axis) => sum + Math.abs(row[axis] ?? 0), 0);
