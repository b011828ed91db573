import { procedureFor } from "../fleet/actions.ts";
import type { Fleet } from "../fleet/fleet.ts";
import { hasPasses } from "../fleet/schedule.ts";
import type { Vehicle } from "../fleet/vehicle.ts";
import { findRunbook } from "../runbooks/runbook.ts";
import type { RuleValidation } from "./events.ts";
import { checkSchema, fieldsOf } from "./rule.ts";
import { type KeptRecording, type Recording, simulate } from "./simulation.ts";

export const recordingsOf = (fleet: Fleet, { name }: Vehicle, kind: "healthy" | "anomaly"): KeptRecording[] =>
  (fleet.recordings ?? []).filter(
    ({ vehicle, healthy }) => vehicle === name && healthy === (kind === "healthy"),
  );

/** Every setting that the simulation of an action uses, so that a change to one can be told. */
export function basisOf({ paging }: Fleet, vehicle: Vehicle, action = ""): string {
  const { flightRules, battery, uplinkMin, actions, channels = {} } = vehicle;
  const stepsOf = (one: string) => (procedureFor(actions, one) ?? findRunbook(vehicle, one))?.steps;
  const shedders = flightRules?.loads.flatMap(({ shedBy }) => shedBy);
  const limits = Object.entries(channels).flatMap(([name, { min, max }]) =>
    min || max ? [[name, min, max]] : [],
  );
  // Stored rules are compared by this text, so what a vehicle does not use adds nothing to it.
  const own = shedders?.includes(action) ? [] : (stepsOf(action) ?? []);
  const shared = [
    flightRules,
    battery,
    uplinkMin,
    hasPasses(vehicle),
    shedders?.map(stepsOf),
    paging.answerMin,
  ];
  return JSON.stringify([...shared, ...limits, ...own]);
}

/** What is wrong with a vehicle's `flightRules.loads`, which can name its runbooks and any of its channels. */
export function findLoadProblem(vehicle: Vehicle): string | undefined {
  const shedders = [
    "disable_payload",
    "enter_safe_mode",
    ...(vehicle.runbooks ?? []).map(({ name }) => name),
  ];
  for (const { name, onWhile, shedBy } of vehicle.flightRules?.loads ?? []) {
    const unknown = shedBy.find((action) => !shedders.includes(action));
    if (unknown) return `${name} is shed by ${unknown}, which is none of: ${shedders.join(", ")}`;
    if (onWhile && !fieldsOf(vehicle).get(onWhile)?.flag)
      return `${name}: onWhile must name a field that is a flag`;
  }
  return undefined;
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
