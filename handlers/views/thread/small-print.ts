import { totalDeltaVMps } from "../../../physics/avoidance/burn.ts";
import type { ScreenedOption } from "../../../physics/avoidance/side-effects.ts";
import type { Instant } from "../../../physics/time.ts";
import type { CdmAssessment } from "../../../policy/conjunction/assessment.ts";
import { formatProbability, formatSpeed, formatTenths } from "../../../policy/figures.ts";
import { hasPasses } from "../../../policy/fleet/schedule.ts";
import type { Vehicle } from "../../../policy/fleet/vehicle.ts";
import { manoeuvrePhrase, pcsDiffer } from "../phrases.ts";

// What an approach's card leaves to its thread: how Pc was worked out, and the details of a manoeuvre.

export function describeMethod(warning: CdmAssessment): string {
  const { messageId, originator, originatorPc, hbrM, hbrSource, risk, ownPair } = warning;
  const theirs = originatorPc === undefined ? "" : `, whose own Pc is ${formatProbability(originatorPc)}`;
  return [
    `${messageId} from ${originator}${theirs}.`,
    `Ours is ${formatProbability(risk.pc)}: ${risk.pcMethod}, radius ${formatTenths(hbrM)} m (${hbrSource}).`,
    pcsDiffer(risk.pc2d, risk.pc) && `The 2D method gives ${formatProbability(risk.pc2d)}.`,
    ownPair?.why,
  ]
    .filter(Boolean)
    .join(" ");
}

function describeReturn({ returnToSlot }: ScreenedOption): string | false {
  if (!returnToSlot) return false;
  if ("obstacle" in returnToSlot) return `No return to the slot: ${returnToSlot.obstacle}.`;
  const { burns } = returnToSlot;
  const cost = `${formatSpeed(totalDeltaVMps(burns))} more in ${burns.length} ${burns.length > 1 ? "burns" : "burn"}`;
  return burns.length > 0 && `Stopping the drift takes ${cost}, with its own go after closest approach.`;
}

export function listManoeuvreDetails(
  option: ScreenedOption,
  vehicle: Vehicle | undefined,
  now: Instant,
): string[] {
  const { kind, reserve } = option;
  return [
    !!vehicle &&
      hasPasses(vehicle) &&
      kind !== "drag" &&
      `The burn is time-tagged. Onboard inhibit: ${vehicle.propulsion?.inhibit ?? "none"}.`,
    !!reserve && `In reserve if it fails to start: ${manoeuvrePhrase(reserve, now)}.`,
    describeReturn(option),
  ].filter((line) => line !== false);
}
