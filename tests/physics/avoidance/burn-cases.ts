import { applyBurns, type Burn } from "../../../physics/avoidance/burn.ts";
import type { BurnLimits, BurnOption } from "../../../physics/avoidance/planner.ts";
import { planScreenedOptions } from "../../../physics/avoidance/screened-options.ts";
import { readCdms } from "../../../physics/formats/cdm/cdm.ts";
import { conjunctionOf } from "../../../physics/formats/cdm/conjunction.ts";
import { propagate } from "../../../physics/orbit/propagate.ts";
import { add, scale, unit, type Vector } from "../../../physics/orbit/vector.ts";
import type { Body, Conjunction } from "../../../physics/probability/conjunction.ts";
import { type Instant, SECOND } from "../../../physics/time.ts";
import { crossing } from "../../catalog-builder.ts";
import { type CdmOverrides, cdmText } from "../../cdm-builder.ts";

/** The scenario's conjunction, or a variant of it. */
export function kestrel(overrides?: CdmOverrides): Conjunction {
  const [cdm] = readCdms(cdmText(overrides));
  if (!cdm) throw new Error("The builder writes one message");
  return conjunctionOf(cdm, 0, 5);
}

/** The burns for an approach with nothing else in the sky. */
export function planBurns(conjunction: Conjunction, limits: BurnLimits): BurnOption[] {
  const rescreen = () => ({ status: "not_screened", reason: "there is no catalogue" }) as const;
  return planScreenedOptions(conjunction, limits, { neighbours: [], redPc: 1e-4, rescreen }).options;
}

/** The same burn from a thruster that gives this share of its thrust. */
export const withThrust = ({ deltaVMps: { r, t, n }, ...burn }: Burn, share: number): Burn => ({
  ...burn,
  deltaVMps: { r: r * share, t: t * share, n: n * share },
});

/** Another approach of the same vehicle: an object passes `aboveM` over where it would be, after a burn if one is given. */
export function laterApproach(first: Conjunction, tca: Instant, aboveM: number, burn?: Burn): Conjunction {
  const stateAt = (from: Conjunction) => propagate(from.ours, (tca - from.tca) / SECOND);
  const { positionM, velocityMps } = crossing(stateAt(burn ? applyBurns(first, [burn]) : first));
  return {
    ...first,
    tca,
    ours: { ...first.ours, ...stateAt(first) },
    other: { ...first.other, positionM: add(positionM, scale(unit(positionM), aboveM)), velocityMps },
  };
}

/** Independent errors of 40 m, 300 m and 40 m, and of what those become in a radian of the orbit. */
function body(positionM: Vector, velocityMps: Vector): Body {
  const rate = Math.hypot(...velocityMps) / Math.hypot(...positionM);
  const sigmas = [40, 300, 40, 40 * rate, 10 * rate, 40 * rate];
  const covarianceRtn = sigmas.map((sigma, i) => sigmas.map((_, j) => (i === j ? sigma ** 2 : 0)));
  return { positionM, velocityMps, covarianceRtn };
}

/** Two objects on the x axis, the other 30 m higher. */
const meeting = (radiusM: number, oursMps: Vector, otherMps: Vector): Conjunction => ({
  tca: Date.parse("2027-03-01T12:00:00.250Z"),
  ours: body([radiusM, 0, 0], oursMps),
  other: body([radiusM + 30, 0, 0], otherMps),
  hbrM: 10,
});

/** Encounters for which a circular low orbit is the wrong model. */
export const UNUSUAL: Record<string, Conjunction> = {
  "a transfer orbit": meeting(7_400_000, [2500, 8100, 4000], [2500, -1500, 6900]),
  "a geostationary crossing": meeting(42_164_000, [0, 3074.66, 0], [0, 3027.9, 533.9]),
  "a slow geostationary pass": meeting(42_164_000, [0, 3074.66, 0], [0, 3074.9, 1.5]),
  "a slow pass in low orbit": meeting(7_000_000, [0, 4528, 6037], [0, 4536, 6031]),
};
