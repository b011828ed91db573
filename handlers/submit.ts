import { type CdmAssessment, isCalm } from "../policy/conjunction/assessment.ts";
import { type Decision, decide, incidentContext } from "../policy/engine/decide.ts";
import { vehicleNamed } from "../policy/fleet/fleet.ts";
import {
  type DecisionContext,
  type IncidentContext,
  type Refusal,
  refuse,
} from "../policy/incident/context.ts";
import type { IncidentInput, Input } from "../policy/incident/inputs.ts";
import { jobsAfter } from "./jobs/due.ts";
import type { CommandLink, TelemetrySource } from "./ports/ground.ts";
import type { LoadScope } from "./ports/logs.ts";
import type { Services } from "./ports/services.ts";

/** What it takes to read a log and to decide on an input. */
export type DecisionServices = Pick<Services, "now" | "fleet" | "linkTo" | "telemetryOf" | "logs">;

/** A vehicle's command link. One on the manual link has none, nor has one that is not in the fleet. */
export function linkOf(services: DecisionServices, name: string): CommandLink | undefined {
  const vehicle = vehicleNamed(services.fleet, name);
  return vehicle && services.linkTo(vehicle);
}

/** A vehicle's telemetry source, if it is in the fleet and has one. */
export function telemetryFor(services: DecisionServices, name: string): TelemetrySource | undefined {
  const vehicle = vehicleNamed(services.fleet, name);
  return vehicle && services.telemetryOf(vehicle);
}

const contextOf = (services: DecisionServices, logId: string): DecisionContext => ({
  now: services.now(),
  fleet: services.fleet,
  manualLink: !linkOf(services, logId),
  hasTelemetry: !!telemetryFor(services, logId),
});

/** The only way to write to a vehicle's log. When this resolves, the events and the jobs that they call for are on disk. */
export function submit(
  services: DecisionServices,
  logId: string,
  input: Input,
  scope: LoadScope = {},
): Promise<Decision> {
  const routine =
    input.type === "receiveAlert" || (input.type === "receiveCdm" && input.warning.level !== "red");
  return services.logs.append(logId, { ...scope, routine }, (state, locks) => {
    const context = { ...contextOf(services, logId), locks };
    const decision = decide(state, input, context);
    return { ...decision, jobs: jobsAfter(decision, context.now) };
  });
}

/** An incident as it stands now. */
export async function loadIncidentContext(
  services: DecisionServices,
  incidentId: string,
): Promise<IncidentContext | undefined> {
  const found = await services.logs.find(incidentId);
  return found && incidentContext(found.state, found.incident, contextOf(services, found.state.id));
}

/** A log's open incidents as they stand now. */
export async function loadOpenIncidents(
  services: DecisionServices,
  logId: string,
): Promise<IncidentContext[]> {
  const state = await services.logs.state(logId);
  return state.incidents.map((incident) => incidentContext(state, incident, contextOf(services, logId)));
}

/** Submits an input to the incident that it names. Resolves to the reason if it changed nothing. */
export async function submitToIncident(
  services: DecisionServices,
  input: IncidentInput,
): Promise<Refusal | undefined> {
  const found = await services.logs.find(input.incidentId);
  if (!found) return refuse("unknown", "There is no such incident.");
  return (await submit(services, found.state.id, input, { incidentId: input.incidentId })).refusal;
}

/** Whoever hands Gonogo a message wants to see its card, even if it is only yellow. */
export async function requestCards(
  services: DecisionServices,
  received: { incidentId: string; warning: CdmAssessment }[],
): Promise<void> {
  for (const { incidentId, warning } of received)
    if (warning.notable && isCalm(warning))
      await submitToIncident(services, { type: "requestCard", incidentId });
}
