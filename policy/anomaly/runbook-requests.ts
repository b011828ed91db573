import { vehicleNamed } from "../fleet/fleet.ts";
import {
  type DecisionContext,
  type IncidentContext,
  type InputResult,
  type Route,
  refuse,
} from "../incident/context.ts";
import type { NewEvent } from "../incident/events.ts";
import { liveSequence, openOffer, type VehicleState } from "../incident/incident.ts";
import type { InputOf } from "../incident/inputs.ts";
import { makeOffer } from "../incident/offers.ts";
import { findRunbook, subjectOf } from "../runbooks/runbook.ts";
import { listOpenFaults } from "./proposals.ts";
import { afterAll, openRunbook, proposeRunbook } from "./runbook-incidents.ts";

// A person asks for a runbook by name, with `/gonogo run`.

export function routeRequest(
  input: InputOf<"requestRunbook">,
  state: VehicleState,
  { fleet }: DecisionContext,
): Route {
  const runbook = findRunbook(vehicleNamed(fleet, state.id), input.runbook);
  if (!runbook) return { targets: [] };
  const subject = subjectOf(runbook);
  return {
    targets: [
      {
        vehicle: state.id,
        subject,
        incidentId: listOpenFaults(state).find((one) => one.subject === subject)?.id,
      },
    ],
  };
}

/** An approver asks for a runbook, even one that has already run. It still needs its go. */
export function requestRunbook(
  context: IncidentContext<"anomaly">,
  { by, runbook: name, passes }: InputOf<"requestRunbook">,
): InputResult {
  const { incident, vehicle } = context;
  const runbook = findRunbook(vehicle, name);
  if (!vehicle || !runbook) return refuse("unknown", "The vehicle has no such runbook.");
  if (liveSequence(incident)) return refuse("already", `It is already under way in ${incident.id}.`);
  if (openOffer(incident)?.proposal.plan)
    return refuse("already", `It is already on the card of ${incident.id}.`);
  const events: NewEvent[] = [openRunbook(runbook, by), { type: "Diagnosed" }];
  const after = afterAll(context, events);
  return [
    ...events,
    makeOffer(after, { ...proposeRunbook(after, vehicle, runbook, passes), source: "person" }, by),
  ];
}
