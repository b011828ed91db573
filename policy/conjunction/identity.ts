import { propagate } from "../../physics/orbit/propagate.ts";
import { norm, subtract } from "../../physics/orbit/vector.ts";
import { SECOND } from "../../physics/time.ts";
import type { Incident } from "../incident/incident.ts";
import { type CdmAssessment, isProvisional, sameApproach } from "./assessment.ts";

// Which messages are about one event. The other object's id is not enough, because it changes when an object is catalogued.

/** Two orbit fits of a poorly tracked object differ by kilometres along its track, and by 1 m/s for each of them. */
const SAME_OBJECT = { distanceM: 10_000, speedMps: 15 };

/** Whether two messages put the other object in the same place at the same time, moving the same way. */
export function sharesState(a: CdmAssessment, b: CdmAssessment): boolean {
  if (!a.otherState || !b.otherState || !sameApproach(a, b)) return false;
  const moved = propagate(a.otherState, (b.tca - a.tca) / SECOND);
  return (
    norm(subtract(moved.positionM, b.otherState.positionM)) <= SAME_OBJECT.distanceM &&
    norm(subtract(moved.velocityMps, b.otherState.velocityMps)) <= SAME_OBJECT.speedMps
  );
}

/**
 * Whether a message belongs to an incident whose object had, or has since got, another id. Two catalogued objects
 * can fly together, as can two provisional ones after a launch, so those are never taken for one.
 */
export function isRenumbered({ approach }: Incident<"conjunction">, warning: CdmAssessment): boolean {
  const { warnings } = approach;
  if (
    warnings.some((one) => one.other.id === warning.other.id && one.otherState && sameApproach(one, warning))
  )
    return new Set(warnings.map(({ other }) => other.id)).size > 1;
  const known = warnings.filter(({ otherState }) => otherState);
  return (
    known.every((one) => isProvisional(one) !== isProvisional(warning)) &&
    known.some((one) => sharesState(one, warning))
  );
}
