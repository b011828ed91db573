import { DAY, type Instant, MINUTE } from "../../physics/time.ts";
import { nextContact } from "../../policy/authority/contacts.ts";
import { logIdOf } from "../../policy/fleet/vehicle.ts";
import { releasable } from "../../policy/incident/commands.ts";
import type { Decision } from "../../policy/incident/decide.ts";
import {
  awaitsPlanning,
  governing,
  type Incident,
  liveSequence,
  openOffer,
} from "../../policy/incident/incident.ts";
import { activeCommands, expectedAt, isInFlight, isLeaving } from "../../policy/incident/sequence.ts";
import type { Desk } from "../ports.ts";
import { type Kind, type Work, work } from "./work.ts";

const LOOK_AT_LEAST = 10 * MINUTE;

/** When the ground link is next needed: to send a command, or at `lookAt` to follow one. */
export function commandingAt(incident: Incident, now: Instant, lookAt: Instant = now): Instant | undefined {
  const sequence = liveSequence(incident);
  if (!sequence || sequence.manual) return undefined;
  const times = releasable(incident, now).map(({ at }) => at);
  for (const command of activeCommands(sequence).filter(isInFlight)) {
    // Evidence that is far off is looked for less often: halfway to it, and ever more closely.
    const halfway =
      lookAt > now && command.status === "sent"
        ? Math.round((now + expectedAt(command, sequence.proposal)) / 2)
        : now;
    const loading = command.passes && !command.loaded;
    times.push(
      nextContact(
        sequence.proposal.plan,
        loading ? lookAt : Math.max(lookAt, Math.min(halfway, now + LOOK_AT_LEAST)),
      ),
    );
  }
  // What the ground system may still hold is followed out of contact too, and taken back at its last time.
  const unsure = activeCommands(sequence).filter((one) => isLeaving(one) || one.status === "unknown");
  for (const { notAfter = lookAt } of unsure)
    times.push(now < notAfter ? Math.min(lookAt, notAfter) : lookAt);
  return times.length > 0 ? Math.min(...times) : undefined;
}

/** Its work goes ahead of any backlog. */
export const isUrgent = (incident: Incident): boolean =>
  governing(incident)?.level === "red" ||
  !!incident.fault?.finding?.urgent ||
  liveSequence(incident) !== undefined;

function owedFor(incident: Incident, now: Instant): Work[] {
  const flown = incident.approach?.flown;
  const dues: [Kind, Instant | undefined][] = [
    ["draw", incident.announced ? now : undefined],
    ["ring", incident.paged.length > 0 ? now : undefined],
    ["plan", incident.approach && awaitsPlanning(incident) ? now : undefined],
    ["predict", flown && !flown.predicted ? now : undefined],
    ["command", commandingAt(incident, now)],
  ];
  return dues.flatMap(([kind, dueAt]) =>
    dueAt === undefined ? [] : [work(kind, incident.id, dueAt, isUrgent(incident))],
  );
}

/** Work follows from the state and not from the input, so no path through `decide` can forget any. */
export function owedBy({ events, state, wakeAt }: Decision, now: Instant): Work[] {
  const changed = state.incidents.filter(({ id }) => events.some(({ incidentId }) => incidentId === id));
  const wake = events.length > 0 && wakeAt !== undefined ? [work("wake", state.id, wakeAt, true)] : [];
  const watch = changed.some((one) => one.fault && awaitsPlanning(one))
    ? [work("watch", state.id, now, true)]
    : [];
  // A card that asks for a go names the vehicle's other open incidents.
  const outdated = events.some(({ type }) => type === "Announced" || type === "Closed")
    ? state.incidents.filter((one) => openOffer(one)?.proposal.plan && !changed.includes(one))
    : [];
  const redraw = outdated.map((one) => work("draw", one.id, now, isUrgent(one)));
  return [...changed.flatMap((incident) => owedFor(incident, now)), ...redraw, ...wake, ...watch];
}

/** The work that recurs. Each of these jobs names its own next time. */
export function chores(desk: Desk): Work[] {
  const now = desk.now();

  return [
    ...desk.fleet.vehicles.map((one) => work("watch", logIdOf(one), now)),
    ...desk.fleet.vehicles.map((one) => work("guard", logIdOf(one), now, true)),
    ...desk.fleet.vehicles
      .filter((one) => desk.linkTo(one)?.alarms)
      .map((one) => work("alarms", logIdOf(one), now)),
    work("gaps", "rota", (Math.floor(now / DAY) + 1) * DAY),
    work("heartbeat", "bot", now, true),
    work("feeds", "sky", now, true),
    work("screen", "sky", now),
    work("handover", "rota", now),
    work("report", "week", now),
  ];
}
