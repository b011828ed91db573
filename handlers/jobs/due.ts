import { type Instant, MINUTE } from "../../physics/time.ts";
import { faultOf } from "../../policy/anomaly/fault.ts";
import { burnsOf } from "../../policy/authority/proposal.ts";
import { approachOf, awaitsReturn, governingAssessment } from "../../policy/conjunction/approach.ts";
import { findDecisionNearsAt } from "../../policy/conjunction/watch-list.ts";
import type { Decision } from "../../policy/engine/decide.ts";
import { logIdOf } from "../../policy/fleet/vehicle.ts";
import { awaitsPlanning, type Incident, liveSequence, openOffer } from "../../policy/incident/incident.ts";
import { wantsBurnChange } from "../../policy/planned-burn/changes.ts";
import { plannedBurnOf } from "../../policy/planned-burn/planned-burn.ts";
import { releasableCommands } from "../../policy/procedure/commands.ts";
import {
  activeCommands,
  awaitsTimeTag,
  type Command,
  expectedAt,
  heldBurns,
  isLeaving,
  listAwaited,
  openVisit,
  type Sequence,
} from "../../policy/procedure/sequence.ts";
import { isRunbookSubject } from "../../policy/runbooks/runbook.ts";
import { nextContact } from "../../policy/schedule/contacts.ts";
import type { Services } from "../ports/services.ts";
import { type Job, type JobKind, job } from "./job.ts";
import { nextDigestAt } from "./posting/daily-digest.ts";

const LOOK_AT_LEAST = 10 * MINUTE;

/** Evidence that is far off is looked for less often: halfway to it, and ever more closely. */
function nextLookAt(command: Command, { proposal }: Sequence, now: Instant, lookAt: Instant): Instant {
  const halfway =
    lookAt > now && command.status === "sent" ? Math.round((now + expectedAt(command, proposal)) / 2) : now;
  const loading = command.passes && !command.loaded && !awaitsTimeTag(command, now);
  return nextContact(
    proposal.plan,
    loading ? lookAt : Math.max(lookAt, Math.min(halfway, now + LOOK_AT_LEAST)),
  );
}

/** When telemetry is wanted: for a check, or for each command's evidence. */
const listLooks = (sequence: Sequence, now: Instant, lookAt: Instant): Instant[] =>
  openVisit(sequence)?.at.kind === "check"
    ? [nextContact(sequence.proposal.plan, lookAt)]
    : listAwaited(sequence).map((command) => nextLookAt(command, sequence, now, lookAt));

/** When the ground link is next needed: to send a command, or at `lookAt` to follow one. */
export function nextCommandingAt(
  incident: Incident,
  now: Instant,
  lookAt: Instant = now,
): Instant | undefined {
  const sequence = liveSequence(incident);
  if (!sequence || sequence.manual) return undefined;
  const times = [
    ...releasableCommands(incident, now).map(({ at }) => at),
    ...listLooks(sequence, now, lookAt),
  ];
  // What the ground system may still hold is followed out of contact too, and taken back at its last time.
  const unsure = activeCommands(sequence).filter((one) => isLeaving(one) || one.status === "unknown");
  for (const { notAfter = lookAt } of unsure)
    times.push(now < notAfter ? Math.min(lookAt, notAfter) : lookAt);
  return times.length > 0 ? Math.min(...times) : undefined;
}

/** When telemetry should next be read for the evidence of a step that was sent by hand. */
export function observingAt(incident: Incident, now: Instant, lookAt: Instant = now): Instant | undefined {
  const sequence = liveSequence(incident);
  if (!sequence?.manual) return undefined;
  const times = listLooks(sequence, now, lookAt);
  return times.length > 0 ? Math.min(...times) : undefined;
}

/** An urgent incident's jobs go ahead of any backlog. */
export const isUrgent = (incident: Incident): boolean =>
  governingAssessment(incident)?.level === "red" ||
  !!(faultOf(incident)?.finding ?? faultOf(incident)?.runbook)?.urgent ||
  liveSequence(incident) !== undefined;

/** One screen can find dozens of reds, which rest on element sets. They must not stand before a CDM's card. */
const goesFirst = (incident: Incident): boolean =>
  isUrgent(incident) && !(governingAssessment(incident)?.risk.assumed && !liveSequence(incident));

function jobsFor(incident: Incident, now: Instant): Job[] {
  const flown = approachOf(incident)?.flown;
  const offer = openOffer(incident);
  const isBurnOnOffer = offer?.proposal.plan && burnsOf(offer.proposal);
  const dues: [JobKind, Instant | undefined][] = [
    ["postCard", incident.announced ? now : undefined],
    ["raiseIfNearRed", findDecisionNearsAt(incident)],
    ["syncPager", incident.paged.length > 0 ? now : undefined],
    ["plan", approachOf(incident) && awaitsPlanning(incident) ? now : undefined],
    ["screenPlannedBurn", plannedBurnOf(incident) && awaitsPlanning(incident) ? now : undefined],
    ["weighBurnRisk", approachOf(incident)?.burnRisk?.isDue ? now : undefined],
    ["predict", flown && !flown.predicted && heldBurns(incident.sequence).length === 0 ? now : undefined],
    ["proposeReturn", awaitsReturn(incident) ? now : undefined],
    ["submitCandidate", isBurnOnOffer ? now : undefined],
    ["command", nextCommandingAt(incident, now) ?? observingAt(incident, now)],
  ];
  return dues.flatMap(([kind, dueAt]) =>
    dueAt === undefined ? [] : [job(kind, incident.id, dueAt, goesFirst(incident))],
  );
}

/** A red approach's card offers a change to a planned burn, so news of either bears on it. */
function listBurnChangeJobs({ events, state }: Decision, now: Instant): Job[] {
  const hasNews = (...types: string[]) => events.some(({ type }) => types.includes(type));
  const reds = state.incidents.some(plannedBurnOf) ? state.incidents.filter(wantsBurnChange) : [];
  if (reds.length === 0) return [];
  return [
    ...(hasNews("Planned", "BurnScreened") ? [job("offerBurnChanges", state.id, now)] : []),
    ...(hasNews("BurnChangeOffered", "BurnRequested", "Closed")
      ? reds.map(({ id }) => job("postCard", id, now, true))
      : []),
  ];
}

/** Jobs follow from the state and not from the input, so no path through `decide` can forget any. */
export function jobsAfter(decision: Decision, now: Instant): Job[] {
  const { events, state, wakeAt } = decision;
  const changed = state.incidents.filter(({ id }) => events.some(({ incidentId }) => incidentId === id));
  const wake = events.length > 0 && wakeAt !== undefined ? [job("runTimers", state.id, wakeAt, true)] : [];
  const isNew = events.some(({ type }) => type === "Opened");
  const watchers = changed
    .filter(
      (one) => one.kind === "anomaly" && (awaitsPlanning(one) || (isNew && isRunbookSubject(one.subject))),
    )
    .map(({ subject }) => (isRunbookSubject(subject) ? "reviewRunbooks" : "runDetectors"));
  if (events.some(({ type }) => type === "ContactsBooked")) watchers.push("runDetectors");
  const watch = [...new Set(watchers)].map((kind) => job(kind, state.id, now, true));
  // A card that asks for a go names the vehicle's other open incidents.
  const outdated = events.some(({ type }) => type === "Announced" || type === "Closed")
    ? state.incidents.filter((one) => openOffer(one)?.proposal.plan && !changed.includes(one))
    : [];
  const redraw = outdated.map((one) => job("postCard", one.id, now, goesFirst(one)));
  return [
    ...changed.flatMap((incident) => jobsFor(incident, now)),
    ...redraw,
    ...listBurnChangeJobs(decision, now),
    ...wake,
    ...watch,
  ];
}

/** The jobs that recur. Each names its own next time. */
export function listRecurringJobs(services: Pick<Services, "now" | "fleet" | "telemetryOf">): Job[] {
  const now = services.now();

  return [
    ...services.fleet.vehicles.map((one) => job("runDetectors", logIdOf(one), now)),
    ...services.fleet.vehicles.map((one) => job("checkFlightRules", logIdOf(one), now, true)),
    ...services.fleet.vehicles
      .filter((one) => services.telemetryOf(one)?.alarms)
      .map((one) => job("alarms", logIdOf(one), now)),
    ...services.fleet.vehicles
      .filter((one) => one.runbooks)
      .map((one) => job("reviewRunbooks", logIdOf(one), now)),
    job("checkRunbookTriggers", "fleet", now, true),
    job("heartbeat", "bot", now, true),
    job("feeds", "sky", now, true),
    job("checkEphemerides", "fleet", now),
    job("screen", "sky", now),
    job("postDailyDigest", "fleet", nextDigestAt(now)),
    job("handover", "rota", now),
    job("report", "week", now),
  ];
}
