import { DAY, type Instant, MINUTE, SECOND, type Span } from "../../physics/time.ts";
import type { Proposal } from "../authority/proposal.ts";
import { formatUtc } from "../figures.ts";
import { withUnit } from "../fleet/as-built.ts";
import { findChannel } from "../fleet/channels.ts";
import type { Vehicle } from "../fleet/vehicle.ts";
import { contextAfter, type IncidentContext, type Route } from "../incident/context.ts";
import type { NewEvent } from "../incident/events.ts";
import { type Incident, liveSequence, openOffer, type VehicleState } from "../incident/incident.ts";
import type { InputOf } from "../incident/inputs.ts";
import { makeOffer } from "../incident/offers.ts";
import { commandFor, mayBeOnBoard, pathOf, type Sequence } from "../procedure/sequence.ts";
import { fingerprintOf } from "../procedure/steps.ts";
import { stopSequence } from "../procedure/stopping.ts";
import { onCallNow } from "../rota/cover.ts";
import { compileCondition } from "../runbooks/compile.ts";
import {
  BLIND_TRIGGERS,
  findRunbook,
  isRunbookSubject,
  type Runbook,
  subjectOf,
} from "../runbooks/runbook.ts";
import type { TriggerResult } from "../runbooks/triggers.ts";
import { nextContact } from "../schedule/contacts.ts";
import { bindingForecast } from "./deadline.ts";
import { isOnlyInfo, isOnlyRequested } from "./fault.ts";
import type { Finding } from "./finding.ts";
import { stopWatching } from "./holding.ts";
import {
  ESCALATE,
  hasNewReading,
  listOpenFaults,
  proposeRemedy,
  reminderAt,
  unbegunAlone,
} from "./proposals.ts";
import { findRetiredRule, QUIET, SAME_MOMENT } from "./recovery.ts";

// The incident of a team's own runbook, from the alert, the reading or the request that opens it to its close.

type Context = IncidentContext<"anomaly">;

/** How long a runbook is on offer, unless the next contact is later. */
const OFFER_LASTS = { now: 30 * MINUTE, morning: 4 * DAY };

/** Its commands must reach the vehicle before its channel reaches the limit as built. If they can't, late is better than never. */
export function proposeRunbook(
  context: Context,
  vehicle: Vehicle,
  runbook: Runbook,
  passes?: Span[],
): Proposal {
  const { incident, fleet, now } = context;
  const uplinkS = vehicle.uplinkMin * 60;
  const summary = `the “${runbook.title}” runbook`;
  const { source, deadline: ruleDeadline = Infinity } = incident.fault.finding?.remedy ?? {};
  const proposeBy = (deadline: Instant) =>
    proposeRemedy(
      context,
      { action: runbook.name, source, summary, values: {}, deadline, asap: true },
      passes,
    );
  const deadlineFor = (urgency: Runbook["urgency"]) =>
    nextContact({ passes, uplinkS }, now + OFFER_LASTS[urgency]) + uplinkS * SECOND;

  const usual = deadlineFor(isOnlyInfo(incident.fault) ? "morning" : runbook.urgency);
  const limitAt = Math.min(bindingForecast(incident.fault)?.reachesAt ?? Infinity, ruleDeadline);
  if (limitAt >= usual) return proposeBy(usual);
  const inTime = proposeBy(limitAt);
  const canBeAnswered = inTime.plan && inTime.plan.decideBy >= now + fleet.paging.answerMin * MINUTE;
  return canBeAnswered ? inTime : proposeBy(deadlineFor("now"));
}

export const openRunbook = ({ name, title, urgency, link }: Runbook, by?: string): NewEvent => ({
  type: "RunbookOpened",
  runbook: { name, title, link, urgent: urgency === "now" },
  by,
});

export const NO_LONGER_SHOWN = "the latest reading no longer shows it";

function describeExcursion(
  vehicle: Vehicle,
  runbook: Runbook,
  { firedAt, latest, blind }: TriggerResult,
): Finding | undefined {
  const trigger = runbook.when.telemetry;
  if (!trigger || !latest || firedAt === undefined) return undefined;
  const { unit = "", min = -Infinity, max = Infinity } = findChannel(vehicle, trigger.field) ?? {};
  const lasting = trigger.forMin > 0 ? `, for ${trigger.forMin} min or more` : "";
  return {
    fault: runbook.name,
    subject: subjectOf(runbook),
    title: compileCondition(vehicle, trigger).says,
    lines: [`Telemetry shows it from ${formatUtc(firedAt)}${lasting}`],
    records: [],
    propulsion: false,
    urgent: runbook.urgency === "now",
    distrust: blind ?? (latest.holds ? undefined : NO_LONGER_SHOWN),
    reading: {
      at: latest.at,
      says: withUnit(latest.value, unit),
      pastLimit: latest.value < min || latest.value > max,
    },
  };
}

/** A flight rule's finding says the most, but only the runbook's own trigger can support standing authority. */
function chooseFinding(vehicle: Vehicle, runbook: Runbook, result: TriggerResult): Finding | undefined {
  const own = describeExcursion(vehicle, runbook, result);
  return runbook.standing ? (own ?? result.ruleFinding) : (result.ruleFinding ?? own);
}

const isFromRule = (finding: Finding | undefined): boolean => finding?.remedy?.source === "rule";

/** The reading of a flight rule that the incident already knows has passed its limit for the first time. */
const passesLimit = ({ fault }: Incident<"anomaly">, found: Finding | undefined): boolean =>
  !!fault.finding && !fault.passedLimit && isFromRule(found) && !!found?.reading?.pastLimit;

/** Whether a fault that was turned down has gone on long enough, or come back, to be raised again. */
function isDueAgain({ incident, now }: Context): boolean {
  const { declined, fault } = incident;
  if (!declined || declined.resolved) return false;
  const goesOn = fault.clearSince === undefined && now >= (reminderAt(incident) ?? Infinity);
  return goesOn || (fault.renewed?.at ?? 0) > declined.at;
}

/** What the trigger adds to what the incident knows. */
function recordEvidence(
  context: Context,
  found: Finding | undefined,
  result: TriggerResult | undefined,
): NewEvent[] {
  const { incident, fleet, now } = context;
  const { fault } = incident;
  const known = fault.finding;
  if (found) {
    const isSame = known && !fault.held && known.records.join() === found.records.join();
    // The telemetry that was read no longer reaches back to the start of a long excursion.
    const finding = { ...found, lines: isSame ? known.lines : found.lines };
    const isChanged =
      !isSame || !!fault.blind || fault.clearSince !== undefined || !found.distrust !== !known.distrust;
    const isNews = fault.awaitsExamination || isChanged || hasNewReading(incident, found);
    if (passesLimit(incident, found))
      return [
        {
          type: "Diagnosed",
          finding,
          news: "past_limit",
          page: incident.declined ? undefined : onCallNow(fleet, now),
        },
      ];
    if (known && isDueAgain(context)) return [{ type: "Diagnosed", finding, news: "continues" }];
    return isNews ? [{ type: "Diagnosed", finding }] : [];
  }
  if (known && result?.isCalm)
    return fault.awaitsExamination || fault.clearSince === undefined ? [{ type: "FindingCleared" }] : [];
  if (!known && now >= (reminderAt(incident) ?? Infinity)) return [{ type: "Diagnosed", news: "continues" }];
  const isNews = fault.awaitsExamination || (!!known && !result?.blind !== !fault.blind);
  return isNews ? [{ type: "Diagnosed", blind: known && result?.blind }] : [];
}

/** A procedure that was stopped before it had sent or asked anything has not run. */
const hasRun = ({ sequence }: Incident): boolean =>
  !!sequence &&
  (!sequence.stopped ||
    sequence.commands.some(mayBeOnBoard) ||
    !!sequence.visits?.some(({ asked }) => asked));

/** It was stopped, or its last step failed. */
function endedBadly(sequence: Sequence): boolean {
  const last = pathOf(sequence).at(-1);
  return !!sequence.stopped || (!!last && commandFor(sequence, last)?.status === "failed");
}

const lastActiveAt = ({ authorisedAt, commands, visits = [] }: Sequence): Instant =>
  Math.max(authorisedAt, ...[...commands, ...visits].map(({ since }) => since));

/** A procedure that has run leaves the rest to a person if it failed, or if the fault has been raised again since. */
function needsPerson({ sequence, fault }: Incident<"anomaly">): boolean {
  const raisedAt = Math.max(fault.alerts.at(-1)?.at ?? 0, fault.urgentSince ?? 0);
  return !!sequence && (endedBadly(sequence) || raisedAt > lastActiveAt(sequence));
}

/** It has its card, and no monitor that will say when its alert is over still has it firing. */
const mayEnd = ({ announced, declined, fault }: Incident<"anomaly">): boolean =>
  announced && (!!declined?.resolved || !fault.firing?.some(({ series }) => series));

/** Why the incident is over, if it is. One that only a monitor's alerts hold open closes as any alert does. */
function findEnding({ incident, now }: Context, result: TriggerResult | undefined): string | undefined {
  const { fault, sequence, offer, declined } = incident;
  if (!mayEnd(incident)) return undefined;
  if (fault.finding) return result?.isCalm ? "telemetry shows that it is over" : undefined;
  const isDone = !!sequence && offer?.status === "authorised" && !needsPerson(incident);
  if (isOnlyRequested(fault) && (declined || offer?.status === "expired"))
    return "the runbook was not run to its end";
  if (!isDone) return undefined;
  if (isOnlyRequested(fault)) return "the runbook is done";
  if (result?.isCalm) return "the runbook is done, and telemetry does not show the fault";
  const isQuiet = !result && fault.quietSince === undefined && now >= lastActiveAt(sequence) + QUIET;
  return isQuiet ? "the runbook is done, and no alert has come since" : undefined;
}

/** The proposal that belongs on the card, unless it is there already. A runbook runs at most once for one excursion. */
function chooseProposal(context: Context, runbook: Proposal, dueAgain: boolean): Proposal | undefined {
  const { incident } = context;
  const { fault, offer, declined } = incident;
  const open = openOffer(incident)?.proposal;
  if (open?.remedy) {
    const isSame = fingerprintOf(open.plan?.steps) === fingerprintOf(runbook.plan?.steps);
    // An offer that is due before a pass needs that pass.
    const dueBy = open.plan?.passes && open.plan.decideBy;
    const keepsPass = !dueBy || !runbook.plan || nextContact(runbook.plan, dueBy) <= dueBy + SAME_MOMENT;
    const isSooner = !!runbook.plan && runbook.plan.deadline < open.remedy.deadline - SAME_MOMENT;
    // What the bot may begin alone is offered afresh when a flight rule becomes its evidence, or stops being.
    const isAuthorityChanged =
      findRunbook(context.vehicle, runbook.action)?.standing && open.remedy.source !== runbook.remedy?.source;
    if (isAuthorityChanged && open.source !== "person") return runbook;
    return isSame && keepsPass && !isSooner ? undefined : { ...runbook, source: open.source };
  }
  if (declined && !dueAgain) return undefined;
  const isAlerting = fault.alerts.length > 0 && fault.quietSince === undefined;
  const goesOn = isAlerting || (!!fault.finding && fault.clearSince === undefined);
  if (goesOn && !hasRun(incident)) return runbook;
  return !open && (!offer || offer.status === "expired" || dueAgain || needsPerson(incident))
    ? ESCALATE
    : undefined;
}

export const afterAll = (context: Context, events: NewEvent[]): Context =>
  events.reduce(contextAfter, context);

/** Its file is gone, or no longer lists this vehicle. An alert is still for a person to deal with. */
function reviewWithoutRunbook(context: Context): NewEvent[] {
  const { incident } = context;
  const examined: NewEvent[] = incident.fault.awaitsExamination ? [{ type: "Diagnosed" }] : [];
  if (liveSequence(incident) || openOffer(incident)?.proposal.action === ESCALATE.action) return examined;
  return incident.fault.alerts.length > 0 && !incident.fault.finding
    ? [...examined, makeOffer(afterAll(context, examined), ESCALATE)]
    : stopWatching(context, "the vehicle no longer has this runbook");
}

/** Silence from a trigger that cannot see must not pass for health. */
function reviewBlindTriggers(context: Context, triggers: TriggerResult[]): NewEvent[] {
  const blind = triggers.filter((one) => one.blind);
  if (blind.length === 0) return [{ type: "Closed", note: "the runbooks have their telemetry again" }];
  if (!context.incident.fault.awaitsExamination) return [];
  const finding: Finding = {
    fault: BLIND_TRIGGERS,
    subject: BLIND_TRIGGERS,
    title: "a runbook cannot see its telemetry",
    lines: [
      ...blind.slice(0, 3).map((one) => `${one.runbook}: ${one.blind}`),
      "No news here does not mean healthy.",
    ],
    records: [],
    propulsion: false,
    urgent: false,
  };
  const diagnosed: NewEvent = { type: "Diagnosed", finding };
  return [diagnosed, makeOffer(contextAfter(context, diagnosed), ESCALATE)];
}

export function reviewRunbook(context: Context, review: InputOf<"reviewRunbooks">): NewEvent[] {
  const { triggers, passes } = review;
  const { incident, vehicle } = context;
  if (incident.subject === BLIND_TRIGGERS) return reviewBlindTriggers(context, triggers);
  const runbook = vehicle?.runbooks?.find((one) => subjectOf(one) === incident.subject);
  if (!vehicle || !runbook) return reviewWithoutRunbook(context);
  const opening = incident.fault.runbook ? [] : [openRunbook(runbook)];
  // The forecast can bring the deadline forward, which would page twice in the first minute.
  if (review.lacksForecast && !incident.offer) return opening;
  const result = triggers.find((one) => one.runbook === runbook.name);

  const unbegun = unbegunAlone(incident);
  const found = result && chooseFinding(vehicle, runbook, result);
  if (unbegun && (result?.isCalm || isFromRule(found)))
    return [stopSequence(context, unbegun, { cause: "lapsed", reason: "telemetry shows that it is over" })];
  // A procedure that has begun changes the very reading that opened it, and must not lapse for that.
  if (liveSequence(incident) && !unbegun)
    return incident.fault.awaitsExamination ? [{ type: "Diagnosed" }] : [];

  const retired = findRetiredRule(incident.fault, review);
  if (incident.fault.finding && !found && (retired || !result) && !unbegun && mayEnd(incident))
    return stopWatching(
      context,
      retired?.reason ?? "Gonogo no longer watches its condition",
      retired?.isReplaced,
    );
  const ending = unbegun ? undefined : findEnding(context, result);
  if (ending) return [{ type: "Closed", cleared: result?.isCalm, note: ending }];
  const events = [...opening, ...recordEvidence(context, found, result)];
  if (unbegun) return events;
  const after = afterAll(context, events);
  const proposal = chooseProposal(
    after,
    proposeRunbook(after, vehicle, runbook, passes),
    isDueAgain(context) || (!!incident.declined && passesLimit(incident, found)),
  );
  return proposal ? [...events, makeOffer(after, proposal)] : events;
}

/** A review bears on every open runbook, and opens one for each excursion. */
export function routeReview({ triggers }: InputOf<"reviewRunbooks">, state: VehicleState): Route {
  const open = new Map(
    listOpenFaults(state).flatMap(({ subject, id }) => (isRunbookSubject(subject) ? [[subject, id]] : [])),
  );
  const subjects = new Set([
    ...open.keys(),
    ...triggers.flatMap(({ runbook, firedAt, ruleFinding }) =>
      firedAt === undefined && !ruleFinding ? [] : subjectOf({ name: runbook }),
    ),
    // A channel that has never been seen is a fault of the set-up, which `doctor` reports.
    ...(triggers.some(({ blind, latest }) => blind && latest) ? [BLIND_TRIGGERS] : []),
  ]);
  return {
    targets: [...subjects].map((subject) => ({ vehicle: state.id, subject, incidentId: open.get(subject) })),
  };
}
