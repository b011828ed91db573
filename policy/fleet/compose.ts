import type { Instant } from "../../physics/time.ts";
import { type CalendarContents, withCalendar } from "../rota/calendar.ts";
import { type Fleet, isApprover, person } from "./fleet.ts";

/** The fleet with a user group's members as approvers. One who is not in fleet.yaml keeps the usual hours. */
function withGroup(fleet: Fleet, members: string[]): Fleet {
  const listed = fleet.people.map((one) => (members.includes(one.id) ? { ...one, approver: true } : one));
  const others = members
    .filter((id) => !listed.some((one) => one.id === id))
    .flatMap((id) => person.safeParse({ id, name: id, approver: true }).data ?? []);
  return { ...fleet, people: [...listed, ...others] };
}

/** Somebody who has left the group cannot be on call. Who stands in for them is unknown, which is not nobody. */
function withoutOutsiders(fleet: Fleet): Fleet {
  const { rota } = fleet;
  if (!rota) return fleet;
  const kept = <Shift extends { person: string; backup?: string }>(shifts: Shift[]): Shift[] =>
    shifts
      .filter((shift) => isApprover(fleet, shift.person))
      .map((shift) =>
        shift.backup && !isApprover(fleet, shift.backup) ? { ...shift, backup: undefined } : shift,
      );
  const [dated, weekly] = [kept(rota.dated), kept(rota.weekly)];
  const lost = dated.length + weekly.length < rota.dated.length + rota.weekly.length;
  return { ...fleet, rota: { ...rota, dated, weekly, ...(lost && { partial: true }) } };
}

/** The fleet as written, with its user group's members and its calendar's shifts, and any doubt about the calendar. */
export function composeFleet(
  written: Fleet,
  members: string[],
  calendar: CalendarContents,
  now: Instant,
): { fleet: Fleet; doubt?: string } {
  const fleet = withGroup(written, members);
  const { rota, doubt } = fleet.rota?.calendar
    ? withCalendar(fleet.rota, calendar, fleet.people, now)
    : { rota: fleet.rota };
  return { fleet: withoutOutsiders({ ...fleet, rota }), doubt };
}
