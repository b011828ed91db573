import { DAY, HOUR, type Instant, type Span } from "../../physics/time.ts";
import type { Proposal, Remedy } from "../authority/proposal.ts";
import { vehicleNamed } from "../fleet/fleet.ts";
import { hasPasses } from "../fleet/schedule.ts";
import { contextAfter, type DecisionContext, type IncidentContext, type Route } from "../incident/context.ts";
import type { EventOf, NewEvent } from "../incident/events.ts";
import { type Incident, liveSequence, openOffer, type VehicleState } from "../incident/incident.ts";
import type { InputOf } from "../incident/inputs.ts";
import { makeOffer } from "../incident/offers.ts";
import { isUnsent, type Sequence } from "../procedure/sequence.ts";
import { stopSequence } from "../procedure/stopping.ts";
import { onCallNow } from "../rota/cover.ts";
import { isRunbookSubject } from "../runbooks/runbook.ts";
import { describeLateContact } from "../schedule/bookings.ts";
import { fitToPasses } from "../schedule/contacts.ts";
import { findOutageNews } from "../schedule/outages.ts";
import { type Alert, faultOf, isOnlyInfo } from "./fault.ts";
import type { Finding } from "./finding.ts";
import { stopWatching } from "./holding.ts";
import {
  findRetiredRule,
  isHarmUnderWay,
  noLongerFound,
  QUIET,
  SAME_MOMENT,
  whyUnwatched,
} from "./recovery.ts";
import { planRemedy } from "./remedy-plan.ts";
import { severityOf, WARNING } from "./severity.ts";

// From alerts and the detectors' findings to the one proposal on the card.

export const ESCALATE: Proposal = { action: "escalate", source: "runbook" };

/** How long a fault that goes on is left alone after a first no. Each further no doubles it, up to a week. */
const REMIND_AFTER = { urgent: HOUR, slow: DAY, most: 7 * DAY };

/**
 * Whether an alert is a new occurrence, which the pages for the earlier ones do not cover. After a lull it is. In a
 * steady stream, or beside a finding that somebody has weighed, one a day is.
 */
function isRenewal(
  { openedAt, escalation, declined, fault }: Incident<"anomaly">,
  alert: Alert,
  now: Instant,
): boolean {
  if (severityOf(alert) < Math.min(WARNING, fault.worstSeverity ?? WARNING)) return false;
  const raisedAt = Math.max(openedAt, escalation?.at ?? 0, fault.renewed?.at ?? 0, declined?.at ?? 0);
  if (fault.finding && !fault.held) return (fault.finding.urgent || !!declined) && now - raisedAt >= DAY;
  const lull = now - (fault.alerts.at(-1)?.at ?? openedAt) >= QUIET;
  return now - raisedAt >= (lull ? QUIET : DAY);
}

/**
 * A worse or renewed alert starts escalation afresh. It pages at once beside a finding, which has its own deadline,
 * and while an action is under way, when nothing is on offer to escalate.
 */
export function recordAlert(
  { incident, fleet, now }: IncidentContext<"anomaly">,
  { alert, fault, related }: InputOf<"receiveAlert">,
): NewEvent[] {
  const { alerts, worstSeverity, finding } = incident.fault;
  if (alerts.some(({ id }) => id === alert.id)) return [];
  const worse = worstSeverity !== undefined && severityOf(alert) > worstSeverity;
  const wasLeft = isOnlyInfo(incident.fault) || (!!incident.declined && !finding);
  const renewed = (worse && wasLeft) || isRenewal(incident, alert, now);
  const page = (worse || renewed) && (finding || liveSequence(incident)) ? onCallNow(fleet, now) : undefined;
  return [{ type: "AlertReceived", alert, fault, related, worse, renewed, page }];
}

export function proposeRemedy(
  { vehicle, now }: IncidentContext,
  remedy: Remedy | undefined,
  passes: Span[] | undefined,
): Proposal {
  if (!remedy || !vehicle) return ESCALATE;
  const bare: Proposal = { action: remedy.action, source: remedy.source ?? "runbook", remedy };
  const direct = planRemedy(vehicle, remedy, now);
  // A runbook that only asks people to do things needs no contact.
  if (direct?.steps.every(({ kind }) => kind === "question")) return { ...bare, plan: direct };
  if (hasPasses(vehicle) && !passes) {
    return {
      ...bare,
      obstacle: "the passes are unknown, because the catalogue has no fresh orbit for this vehicle",
    };
  }
  const plan = direct && passes ? fitToPasses(direct, passes, now) : direct;
  if (plan && now < plan.decideBy) return { ...bare, plan };
  return vehicle.contacts && direct && now < direct.decideBy
    ? { ...bare, obstacle: describeLateContact(direct.decideBy, now) }
    : { ...bare, obstacle: "the commands can no longer reach the vehicle in time" };
}

const turnsUrgent = ({ fault }: Incident<"anomaly">, finding: Finding | undefined): boolean =>
  finding?.urgent === true && !fault.finding?.urgent;

/** A remedy that is done has not dealt with a fault that has since grown. One that wavers back is no news. */
const asksMore = (fresh: Remedy, done: Remedy | undefined): boolean =>
  Object.entries(fresh.values).some(([name, value]) => Number(value) > Number(done?.values[name]));

function supersedes(
  incident: Incident<"anomaly">,
  proposal: Proposal,
  finding: Finding | undefined,
): boolean {
  const { offer, sequence, declined } = incident;
  const [old, fresh] = [offer?.proposal.remedy, proposal.remedy];
  if (liveSequence(incident)) return false;
  if (finding && incident.fault.held) return true;
  if (!offer || offer.status === "expired" || (fresh && !old) || turnsUrgent(incident, finding)) return true;
  if (finding && old && old.action !== fresh?.action && openOffer(incident)) return true;
  if (old && fresh && !fresh.asap && Math.abs(fresh.deadline - old.deadline) > SAME_MOMENT) return true;
  if (openOffer(incident)) return !offer.proposal.plan && proposal.plan !== undefined;
  if (declined || !sequence) return false;
  return !!sequence.stopped || (!!fresh?.asap && asksMore(fresh, old));
}

/** An action on standing authority of which nothing has left. Its evidence must hold until something does. */
export function unbegunAlone(incident: Incident): Sequence | undefined {
  const sequence = liveSequence(incident);
  const waiting = sequence?.approvedBy.length === 0 && !sequence.stopped && sequence.commands.every(isUnsent);
  return waiting ? sequence : undefined;
}

/** Most looks only repeat the last. One is recorded if it changes what the rules make of the evidence. */
function isNews(
  incident: Incident<"anomaly">,
  { finding, blind }: { finding?: Finding; blind?: string },
): boolean {
  const { fault } = incident;
  if (fault.awaitsExamination) return true;
  if (liveSequence(incident) && !unbegunAlone(incident)) return false;
  if (!finding) return !!blind && !fault.blind;
  const returned = fault.clearSince !== undefined;
  return !fault.finding || !!fault.blind || returned || !finding.distrust !== !fault.finding.distrust;
}

/** When a fault that was turned down is raised again, if it goes on. A no to one activity's remedy is final. */
export function reminderAt(incident: Incident): Instant | undefined {
  const { declined } = incident;
  const fault = faultOf(incident);
  if (!declined || declined.resolved || !fault || fault.held || fault.finding?.remedy?.asap === false)
    return undefined;
  const isFiring = fault.firing?.some(({ series }) => series) && !isOnlyInfo(fault);
  const ongoing = fault.finding ?? (isFiring ? fault.runbook : undefined);
  if (!ongoing) return undefined;
  const wait = REMIND_AFTER[ongoing.urgent ? "urgent" : "slow"] * 2 ** (fault.reminders ?? 0);
  return declined.at + Math.min(wait, REMIND_AFTER.most);
}

/** What the thread must hear of a finding that it already knows. */
function newsOf(
  { incident, now }: IncidentContext<"anomaly">,
  finding: Finding | undefined,
): EventOf<"Diagnosed">["news"] {
  const { fault } = incident;
  if (!finding || !fault.finding) return undefined;
  if (finding.reading?.pastLimit && !fault.passedLimit) return "past_limit";
  return !liveSequence(incident) && now >= (reminderAt(incident) ?? Number.POSITIVE_INFINITY)
    ? "continues"
    : undefined;
}

/** A card follows its reading closely at first and then hourly, so that a long excursion does not fill the log. */
export function hasNewReading(
  { fault, openedAt }: Incident<"anomaly">,
  finding: Finding | undefined,
): boolean {
  const [shown, fresh] = [fault.finding?.reading, finding?.reading];
  if (!shown || !fresh) return !!fresh;
  return fresh.says !== shown.says && fresh.at - shown.at >= Math.min(HOUR, (fresh.at - openedAt) / 10);
}

function diagnosed(
  context: IncidentContext<"anomaly">,
  diagnosis: { finding?: Finding; blind?: string },
  passes?: Span[],
): NewEvent[] {
  const { incident, fleet, now } = context;
  const { finding } = diagnosis;
  const news = newsOf(context, finding);
  const fact: NewEvent = { type: "Diagnosed", ...diagnosis, news };
  // With no proposal there is no card, and the daily digest lists it.
  if (!finding && isOnlyInfo(incident.fault)) return isNews(incident, diagnosis) ? [fact] : [];
  const proposal = proposeRemedy(context, finding?.remedy, passes);
  const underWay = liveSequence(incident);
  if ((news && incident.declined && !underWay) || supersedes(incident, proposal, finding))
    return [fact, makeOffer(contextAfter(context, fact), proposal)];
  if (news) return [{ ...fact, page: underWay ? undefined : onCallNow(fleet, now) }];
  return isNews(incident, diagnosis) || hasNewReading(incident, finding) ? [fact] : [];
}

/** What one look at the telemetry means for one incident. A fault that cannot be seen has not cleared. */
export function applyDetectorResult(
  context: IncidentContext<"anomaly">,
  look: InputOf<"applyDetectorResult">,
): NewEvent[] {
  const { findings, blind, passes } = look;
  const { incident } = context;
  const finding = findings.find(({ subject }) => subject === incident.subject);
  if (finding) return diagnosed(context, { finding }, passes);
  const { fault } = incident;
  const unseen = blind.find((one) => one.fault === fault.name)?.reason;
  const retired = findRetiredRule(fault, look);
  const unwatched =
    fault.finding && !liveSequence(incident) && (whyUnwatched(context, unseen) ?? retired?.reason);
  if (unwatched) return stopWatching(context, unwatched, retired?.isReplaced);
  const needless = unseen ? undefined : unbegunAlone(incident);
  if (needless)
    return [
      stopSequence(context, needless, { cause: "lapsed", reason: "the detector no longer finds the fault" }),
    ];
  if (fault.finding && !unseen && !liveSequence(incident) && !isHarmUnderWay(context))
    return noLongerFound(context, fault, look);
  return isNews(incident, { blind: unseen }) ? diagnosed(context, { blind: unseen }) : [];
}

export const listOpenFaults = ({ incidents }: VehicleState) =>
  incidents.filter(({ kind, closedAt }) => kind === "anomaly" && closedAt === undefined);

export const routeAlert = ({ vehicle, subject }: InputOf<"receiveAlert">, state: VehicleState): Route => ({
  targets: [
    { vehicle, subject, incidentId: listOpenFaults(state).find((one) => one.subject === subject)?.id },
  ],
});

/** A detector result bears on every open fault, opens an incident for each new finding, and may predict outages. */
export function routeDetectorResult(
  { findings, outages }: InputOf<"applyDetectorResult">,
  state: VehicleState,
  { fleet, now }: DecisionContext,
): Route {
  const open = new Map(
    listOpenFaults(state)
      .filter(({ subject }) => !isRunbookSubject(subject))
      .map(({ subject, id }) => [subject, id]),
  );
  const subjects = new Set([...open.keys(), ...findings.map(({ subject }) => subject)]);
  const news =
    outages &&
    vehicleNamed(fleet, state.id)?.tracker &&
    findOutageNews(outages, state.ledger.outageForecast, now);
  return {
    targets: [...subjects].map((subject) => ({ vehicle: state.id, subject, incidentId: open.get(subject) })),
    ledgerEvents: news ? [{ type: "OutagesPredicted", outages: news }] : [],
  };
}
