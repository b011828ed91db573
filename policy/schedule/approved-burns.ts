import { burnEnd } from "../../physics/avoidance/burn.ts";
import { magnitude } from "../../physics/orbit/vector.ts";
import type { Activity } from "../fleet/schedule.ts";
import type { Vehicle } from "../fleet/vehicle.ts";
import { type Incident, liveSequence } from "../incident/incident.ts";
import { mayBeOnBoard, stepsOf, undoOf } from "../procedure/sequence.ts";
import { burnOf } from "../procedure/steps.ts";

// A planned burn joins the schedule when it is approved, and not before: the API's token must not be able to stand
// in the way of an avoidance burn. It leaves when it is flown, and is then in the ledger.

function listActivities(incident: Incident): Activity[] {
  const sequence = liveSequence(incident);
  if (!sequence?.proposal.burns) return [];
  return stepsOf(sequence).flatMap((command) => {
    const burn = burnOf(command);
    const isCalledOff =
      sequence.stopped && (!mayBeOnBoard(command) || undoOf(sequence, command)?.status === "done");
    if (!burn || command.status === "done" || command.status === "failed" || isCalledOff) return [];
    const isInDoubt = !!sequence.stopped || !!command.chased || command.status === "unknown";
    return {
      name: `planned burn of ${incident.id}`,
      from: burn.startAt,
      to: burnEnd(burn),
      powerW: 0,
      sheddable: false,
      deltaVMps: magnitude(burn.deltaVMps),
      commanded: { incidentId: incident.id, burn, isInDoubt },
    };
  });
}

const approvedAmong = new WeakMap<Incident[], Activity[]>();

/** The vehicle with the planned burns that are approved. Those of `exceptId` are left out, so that none is in its own way. */
export function addApprovedBurns(vehicle: Vehicle, incidents: Incident[], exceptId?: string): Vehicle {
  // Each incident asks for these, so without the cache a flood of alerts would cost its square.
  const all = approvedAmong.get(incidents) ?? incidents.flatMap(listActivities);
  approvedAmong.set(incidents, all);
  const added = all.filter(({ commanded }) => commanded?.incidentId !== exceptId);
  if (added.length === 0) return vehicle;
  return { ...vehicle, schedule: [...vehicle.schedule, ...added].sort((a, b) => a.from - b.from) };
}
