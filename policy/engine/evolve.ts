import { kindOf } from "../incident/context.ts";
import type { EventOf, IncidentEvent, VehicleEvent } from "../incident/events.ts";
import { applyEvent, startIncident } from "../incident/evolve.ts";
import type { Incident, VehicleState } from "../incident/incident.ts";
import { evolveLedger } from "../ledger/evolve.ts";
import { KINDS } from "./kinds.ts";

export const openIncident = (event: EventOf<"Opened">, kinds = KINDS): Incident =>
  startIncident(kindOf(kinds, event), event);

export const evolveIncident = (incident: Incident, event: IncidentEvent, kinds = KINDS): Incident =>
  applyEvent(kindOf(kinds, incident), incident, event);

/** A vehicle's state after one more event. */
export function evolve(state: VehicleState, event: VehicleEvent, kinds = KINDS): VehicleState {
  const ledger = evolveLedger(state, event);
  if (event.incidentId === undefined) return { ...state, ledger };
  const known = event.type === "Opened" ? [...state.incidents, openIncident(event, kinds)] : state.incidents;
  const incidents = known.map((one) =>
    one.id === event.incidentId ? evolveIncident(one, event, kinds) : one,
  );
  return { ...state, ledger, incidents };
}
