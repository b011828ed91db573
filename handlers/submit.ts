import { vehicleNamed } from "../policy/fleet/fleet.ts";
import { type Decision, decide, sceneOf } from "../policy/incident/decide.ts";
import type { IncidentInput, Input } from "../policy/incident/inputs.ts";
import { type Context, type Refusal, refuse, type Scene } from "../policy/incident/scene.ts";
import { jobsAfter } from "./jobs/due.ts";
import type { Desk, GroundLink, Scope } from "./ports.ts";

/** A vehicle's ground link. One on the manual link has none, nor has one that is not in the fleet. */
export function linkOf(desk: Desk, name: string): GroundLink | undefined {
  const vehicle = vehicleNamed(desk.fleet, name);
  return vehicle && desk.linkTo(vehicle);
}

const contextOf = (desk: Desk, logId: string): Context => ({
  now: desk.now(),
  fleet: desk.fleet,
  manualLink: !linkOf(desk, logId),
});

/** The one way into a log. When this resolves, the events and the jobs that they call for are on disk. */
export function submit(desk: Desk, logId: string, input: Input, scope: Scope = {}): Promise<Decision> {
  const routine = input.type === "alert" || (input.type === "warn" && input.warning.level !== "red");
  return desk.logs.append(logId, { ...scope, routine }, (state, locks) => {
    const context = { ...contextOf(desk, logId), locks };
    const decision = decide(state, input, context);
    return { ...decision, jobs: jobsAfter(decision, context.now) };
  });
}

/** An incident as it stands now. */
export async function look(desk: Desk, incidentId: string): Promise<Scene | undefined> {
  const found = await desk.logs.find(incidentId);
  return found && sceneOf(found.state, found.incident, contextOf(desk, found.state.id));
}

/** A log's open incidents as they stand now. */
export async function scenesIn(desk: Desk, logId: string): Promise<Scene[]> {
  const state = await desk.logs.state(logId);
  return state.incidents.map((incident) => sceneOf(state, incident, contextOf(desk, logId)));
}

/** Submits an input to the incident that it names. Resolves to the reason if it changed nothing. */
export async function tell(desk: Desk, input: IncidentInput): Promise<Refusal | undefined> {
  const found = await desk.logs.find(input.incidentId);
  if (!found) return refuse("unknown", "There is no such incident.");
  return (await submit(desk, found.state.id, input, { incidentId: input.incidentId })).refusal;
}
