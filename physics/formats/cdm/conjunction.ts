import { norm, subtract } from "../../orbit/vector.ts";
import type { Conjunction } from "../../probability/conjunction.ts";
import type { Cdm } from "./cdm.ts";

/** A message's conjunction, seen from the object that is ours. */
export function conjunctionOf(cdm: Cdm, ours: 0 | 1, hbrM: number): Conjunction {
  const doubt = findContradiction(cdm) ?? findDefaultCovariance(cdm);
  const { body, energyLossWPerKg } = cdm.objects[ours];
  return {
    tca: cdm.tca,
    ours: body,
    other: cdm.objects[ours === 0 ? 1 : 0].body,
    hbrM,
    ...(energyLossWPerKg && { dragMps2: energyLossWPerKg / norm(body.velocityMps) }),
    ...(doubt && { doubt }),
  };
}

/** A damaged digit in a state vector shows as a miss or a speed other than the one that the message states. */
function findContradiction({
  stated,
  objects: [{ body: first }, { body: second }],
}: Cdm): string | undefined {
  if (!stated) return undefined;
  const missM = norm(subtract(second.positionM, first.positionM));
  const speedMps = norm(subtract(second.velocityMps, first.velocityMps));
  // The states may be for a closest approach rounded to the millisecond, and the stated miss for the exact one.
  const leastMissM = Math.sqrt(Math.max(0, missM ** 2 - (speedMps * 1e-3) ** 2));
  if (stated.missM > missM + rounding(missM) || stated.missM < leastMissM - rounding(missM)) {
    return `The state vectors give a miss of ${missM.toFixed(0)} m, but the message states ${stated.missM.toFixed(0)} m.`;
  }
  if (
    stated.relativeSpeedMps !== undefined &&
    Math.abs(stated.relativeSpeedMps - speedMps) > rounding(speedMps)
  ) {
    return `The state vectors give a relative speed of ${speedMps.toFixed(0)} m/s, but the message states ${stated.relativeSpeedMps.toFixed(0)} m/s.`;
  }
  return undefined;
}

/** Originators cut stated figures to whole units, or round them to four digits. */
const rounding = (value: number): number => 1.5 + 5e-4 * value;

function findDefaultCovariance({ objects }: Cdm): string | undefined {
  const untracked = objects.findIndex((object) => object.defaultCovariance);
  return untracked < 0
    ? undefined
    : `The covariance of object ${untracked + 1} is a default, not a measured one.`;
}
