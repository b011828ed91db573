import type { Instant } from "../../physics/time.ts";
import { type Fleet, vehicleNamed } from "../fleet/fleet.ts";
import type { Contact } from "../fleet/schedule.ts";
import type { Vehicle } from "../fleet/vehicle.ts";
import { type Incident, liveSequence, type VehicleState } from "../incident/incident.ts";
import type { Ledger, NewLedgerEvent } from "../ledger/ledger.ts";
import { mayBeOnBoard, type Sequence, stepsOf, undoOf } from "../procedure/sequence.ts";
import { addApprovedBurns } from "./approved-burns.ts";
import { applyBooking, isSameBooking, replaceBooking } from "./bookings.ts";
import { addChange, changeMadeBy, type ScheduleChange } from "./changes.ts";
import { applyChanges } from "./schedule.ts";

// How a vehicle's log changes its schedule.

/** What a sequence that has ended did to the schedule. One that stopped part of the way may have done it or not. */
function changeLeftBy(sequence: Sequence): ScheduleChange | undefined {
  const change = changeMadeBy(sequence.proposal.remedy);
  const steps = stepsOf(sequence);
  const standing = steps.filter(
    (step) => mayBeOnBoard(step) && step.status !== "failed" && undoOf(sequence, step)?.status !== "done",
  );
  if (!change || standing.length === 0) return undefined;
  const done = standing.filter(({ status }) => status === "done").length === steps.length;
  return done ? change : { ...change, unconfirmed: true };
}

/** The ledger once a sequence has ended. */
export function recordScheduleChange(ledger: Ledger, sequence: Sequence | undefined, now: Instant): Ledger {
  const change = sequence && changeLeftBy(sequence);
  return change
    ? { ...ledger, scheduleChanges: addChange(ledger.scheduleChanges ?? [], change, now) }
    : ledger;
}

const underWayAmong = new WeakMap<Incident[], ScheduleChange[]>();

/** Each incident asks for these, so without the cache a flood of alerts would cost its square. */
function changesUnderWay(incidents: Incident[]): ScheduleChange[] {
  const changes =
    underWayAmong.get(incidents) ??
    incidents
      .flatMap((incident) => changeMadeBy(liveSequence(incident)?.proposal.remedy) ?? [])
      .map((change) => ({ ...change, unconfirmed: true }));
  underWayAmong.set(incidents, changes);
  return changes;
}

/** A ledger of 0.1.0 knows a moved burn only by its old start and its new end. */
const releasedChanges = ({ schedule }: Vehicle, { retimed = [] }: Ledger): ScheduleChange[] =>
  retimed.flatMap(({ wasAt, endsAt }) =>
    schedule
      .filter(({ deltaVMps, from }) => deltaVMps && from === wasAt)
      .map(({ name, to }) => ({ activity: name, wasAt, startAt: endsAt - (to - wasAt) })),
  );

/** A log's vehicle with its effective schedule, or undefined if it is not in the fleet. An incident does not see its own burns there. */
export function scheduledVehicle(
  fleet: Fleet,
  { id, ledger, incidents }: VehicleState,
  forIncidentId?: string,
): Vehicle | undefined {
  const vehicle = vehicleNamed(fleet, id);
  if (!vehicle) return undefined;
  const changed = applyChanges(applyBooking(vehicle, ledger.booking), [
    ...releasedChanges(vehicle, ledger),
    ...(ledger.scheduleChanges ?? []),
    ...changesUnderWay(incidents),
  ]);
  return addApprovedBurns(changed, incidents, forIncidentId);
}

/** Stores a new list of contacts, or with none goes back to the fleet folder. A list that changes nothing is not stored. */
export function bookContacts(
  { fleet, now }: { fleet: Fleet; now: Instant },
  { id, ledger }: VehicleState,
  contacts: Contact[] | undefined,
): NewLedgerEvent[] {
  const vehicle = vehicleNamed(fleet, id);
  const booking = vehicle && contacts && replaceBooking(vehicle, ledger.booking, contacts, now);
  return isSameBooking(booking, ledger.booking) ? [] : [{ type: "ContactsBooked", booking }];
}
