import { type Burn, burnEnd } from "../../physics/avoidance/burn.ts";
import { magnitude } from "../../physics/orbit/vector.ts";
import { MINUTE, type Span } from "../../physics/time.ts";
import type { RuleInputs } from "../authority/rule-inputs.ts";
import { approachOf } from "../conjunction/approach.ts";
import { formatSpeed, formatTenths, formatUtc } from "../figures.ts";
import { leastGapMin } from "../fleet/burn-preparation.ts";
import type { Vehicle } from "../fleet/vehicle.ts";
import type { IncidentContext } from "../incident/context.ts";
import { liveSequence } from "../incident/incident.ts";
import { listBurns } from "../ledger/ledger.ts";
import { listOtherHeldBurns } from "./screening.ts";

// The planner keeps its own burns inside the vehicle's limits. Burns that a person gives must be held to them.

/** A team's own model knows the present mass and thrust better than the vehicle's file does. */
const THRUST_TOLERANCE = 1.2;

/** Why the vehicle cannot fly these burns as they are given, if it cannot. `others` are its other burns. */
export function findBrokenLimit(
  vehicle: Vehicle,
  burns: Burn[],
  { sunlit, others = [] }: { sunlit?: Span[]; others?: Span[] },
): string | undefined {
  const { propulsion, massKg } = vehicle;
  if (!propulsion) return undefined;
  const gapMin = leastGapMin(vehicle);
  const spans = burns.map((burn) => ({ from: burn.startAt, to: burnEnd(burn) }));
  for (const [index, burn] of burns.entries()) {
    const name = `the burn at ${formatUtc(burn.startAt)}`;
    const [from, to, impulseNs] = [burn.startAt, burnEnd(burn), magnitude(burn.deltaVMps) * massKg];
    if (impulseNs < propulsion.minImpulseNs)
      return `${name} is under the least that the thruster gives, ${formatSpeed(propulsion.minImpulseNs / massKg)}`;
    if (impulseNs > THRUST_TOLERANCE * propulsion.thrustN * burn.durationS)
      return `${name} needs ${formatTenths(impulseNs / propulsion.thrustN)} s of thrust, and is given ${formatTenths(burn.durationS)} s`;
    if (sunlit && !sunlit.some((span) => span.from <= from && to <= span.to))
      return `${name} is not all in sunlight`;
    const near = [...spans.slice(0, index), ...others].find(
      (other) => other.from < to + gapMin * MINUTE && from < other.to + gapMin * MINUTE,
    );
    if (near && gapMin > 0)
      return `${name} is within ${formatTenths(gapMin)} min of another, which is too soon for the thruster`;
  }
  return undefined;
}

/** When the vehicle thrusts for other reasons than this incident's. */
export function listOtherThrusts(context: IncidentContext): Span[] {
  const flown = listBurns(context.state.ledger).filter(
    ({ flown }) => flown?.incidentId !== context.incident.id,
  );
  return [
    ...flown.map(({ endedAt }) => ({ from: endedAt, to: endedAt })),
    ...listOtherHeldBurns(context).map((burn) => ({ from: burn.startAt, to: burnEnd(burn) })),
  ];
}

/** What the rules must know about a planned burn, from its latest screening. */
export function gatherPlannedBurnInputs(context: IncidentContext<"planned_burn">): Partial<RuleInputs> {
  const { incident, state, vehicle, fleet } = context;
  const { screening } = incident.plannedBurn;
  if (!screening) return {};
  const { burns, rescreen, knockOns, sunlit, failed } = screening;
  const isAvoided = (id: string) => {
    const other = state.incidents.find((one) => one.id === id);
    return !!other && (!!approachOf(other)?.flown || !!liveSequence(other));
  };
  return {
    plannedBurn: {
      screened: { burns, rescreen, knockOns },
      failed,
      redPc: fleet.risk.red,
      targetPc: fleet.risk.targetPc,
      avoided: knockOns.map(({ id }) => id).filter(isAvoided),
      brokenLimit: vehicle && findBrokenLimit(vehicle, burns, { sunlit, others: listOtherThrusts(context) }),
      isSunlightUnknown: !!vehicle?.propulsion?.sunlitOnly && !sunlit,
    },
  };
}
