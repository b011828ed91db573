import type { Fleet } from "../fleet/fleet.ts";
import { hasPasses } from "../fleet/schedule.ts";
import type { Vehicle } from "../fleet/vehicle.ts";
import type { RuleValidation } from "./events.ts";
import { checkSchema } from "./rule.ts";
import { type KeptRecording, type Recording, simulate } from "./simulation.ts";

export const recordingsOf = (fleet: Fleet, { name }: Vehicle, kind: "healthy" | "anomaly"): KeptRecording[] =>
  (fleet.recordings ?? []).filter(
    ({ vehicle, healthy }) => vehicle === name && healthy === (kind === "healthy"),
  );

/** Every setting that a simulation uses, so that a change to one can be told. */
export function basisOf({ paging }: Fleet, vehicle: Vehicle): string {
  const { flightRules, battery, uplinkMin, actions } = vehicle;
  const shedding = flightRules?.loads.flatMap(({ shedBy }) => shedBy.map((action) => actions[action]?.steps));
  return JSON.stringify([flightRules, battery, uplinkMin, hasPasses(vehicle), shedding, paging.answerMin]);
}

/** Takes a draft as far as it can go without a person: to review, or to its rejection. */
export function runChecks(
  fleet: Fleet,
  vehicle: Vehicle,
  draft: unknown,
  anomaly: Recording,
): RuleValidation[] {
  const checked = checkSchema(vehicle, draft);
  if ("reason" in checked) return [{ type: "RuleRejected", reason: checked.reason }];
  const { rule, field } = checked;
  const healthy = recordingsOf(fleet, vehicle, "healthy");
  const simulation = simulate(rule, { vehicle, anomaly, healthy, answerMin: fleet.paging.answerMin });
  return [
    { type: "RuleValidated", rule, field },
    { type: "RuleSimulated", simulation },
    simulation.passed ? { type: "RuleReadied" } : { type: "RuleRejected", reason: simulation.reason },
  ];
}
