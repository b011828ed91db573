import { DAY, HOUR, type Instant, MINUTE } from "../../physics/time.ts";
import type { Remedy } from "../authority/proposal.ts";
import { procedureFor } from "../fleet/actions.ts";
import { due, type IncidentContext, type Timer } from "../incident/context.ts";
import type { NewEvent } from "../incident/events.ts";
import { type Incident, liveSequence, openOffer } from "../incident/incident.ts";
import type { InputOf } from "../incident/inputs.ts";
import { draftNonconformance } from "../incident/nonconformance.ts";
import { type DetectorResult, detectorsFor, FAULT_NAMES } from "./detectors/run-detectors.ts";
import { type Anomaly, faultOf, isOnlyInfo } from "./fault.ts";
import { holdOpen } from "./holding.ts";

// What follows when a monitor or a detector says that a fault is over.

/** An alert or a finding that returns within this time is flapping, and finds its incident still open. */
export const QUIET = HOUR;

/** Estimates wander with the noise. A remedy whose deadline has moved by more than this is about another moment. */
export const SAME_MOMENT = 5 * MINUTE;

export function recordAlertResolved(
  { incident }: IncidentContext<"anomaly">,
  { alert, lost }: InputOf<"resolveAlert">,
): NewEvent[] {
  const firing = incident.fault.firing?.find(({ id }) => id === alert.id);
  if (!firing) return [];
  if (!lost) return [{ type: "AlertResolved", alert }];
  // A monitor that can no longer see an alert resolves it too. It counts as firing until it is seen to be over.
  return firing.lost ? [] : [{ type: "AlertLost", alert, reason: lost }];
}

/** When an incident closes if no alert returns. A monitor's word never ends what a detector found or an action began. */
export function quietUntil(incident: Incident): Instant | undefined {
  const fault = faultOf(incident);
  // A runbook that is on offer rests on the alerts alone, so it goes when they do.
  const held =
    fault?.finding || liveSequence(incident) || (openOffer(incident)?.proposal.plan && !fault?.runbook);
  return fault?.quietSince === undefined || held ? undefined : fault.quietSince + QUIET;
}

/** It seems to be over, so nobody more is woken. A finding that has come back once gets no second such pause. */
export const seemsOver = (incident: Incident<"anomaly">): boolean =>
  quietUntil(incident) !== undefined ||
  !!incident.fault.held ||
  (incident.fault.clearSince !== undefined && !incident.fault.flapped);

export const closeWhenRecovered: Timer<"anomaly"> = ({ incident }) => {
  const at = incident.announced ? quietUntil(incident) : undefined;
  return at === undefined ? undefined : due(at, { type: "Closed", cleared: true });
};

/** An `info` alert with no card closes once it is resolved or, if no monitor will say so, after a day. */
export const closeDigested: Timer<"anomaly"> = ({ incident }) => {
  const { fault, offer } = incident;
  if (offer || !isOnlyInfo(fault) || fault.firing?.some(({ series }) => series)) return undefined;
  const at = quietUntil(incident) ?? Math.max(incident.openedAt, fault.alerts.at(-1)?.at ?? 0) + DAY;
  return due(at, { type: "Closed", note: "it was for information only" });
};

/** Why nothing looks for a finding any more, though its fault may still be there. */
export function whyUnwatched(
  { incident, vehicle, manualLink, hasTelemetry = !manualLink }: IncidentContext<"anomaly">,
  unseen?: string,
): string | undefined {
  const name = incident.fault.name ?? "";
  if (vehicle && FAULT_NAMES.includes(name) && !detectorsFor(vehicle).some(({ fault }) => fault === name))
    return `the vehicle's file no longer has what the ${name} detector needs`;
  if (!unseen && (!vehicle || !hasTelemetry)) return "Gonogo no longer gets this vehicle's telemetry";
  return undefined;
}

/** The flight rule that an incident's finding came from, if it has been retired since. */
export const findRetiredRule = ({ finding }: Anomaly, { retired }: Pick<DetectorResult, "retired">) =>
  retired?.find(({ ruleId }) => finding?.records.includes(ruleId));

/** A remedy that was still needed at its deadline, and was not carried out. Its detector then has nothing to propose. */
export function missedRemedy(incident: Incident, now: Instant): Remedy | undefined {
  const { sequence } = incident;
  const fault = faultOf(incident);
  const remedy = fault?.finding?.remedy;
  if (!remedy || remedy.asap || (fault?.clearSince ?? now) < remedy.deadline) return undefined;
  const done = sequence && !sequence.stopped ? sequence.proposal.remedy : undefined;
  return done && Math.abs(done.deadline - remedy.deadline) <= SAME_MOMENT ? undefined : remedy;
}

/** The activity that a missed remedy would have changed is running. */
export const isHarmUnderWay = ({ incident, now }: IncidentContext): boolean =>
  now < (missedRemedy(incident, now)?.until ?? now);

/** A finding can come and go with the noise. It must not come back as a new incident, and be acted on, after a no. */
function holdsRefusal({ incident: { declined, offer }, vehicle, now }: IncidentContext): boolean {
  const remedy = offer?.proposal.remedy;
  if (!declined || !remedy || !vehicle) return false;
  return now < remedy.deadline && !!procedureFor(vehicle.actions, remedy.action)?.standing;
}

/**
 * Nor must it page each time, so one that has paged stays open a while after it clears. There is no need once its
 * remedy is done or overtaken, nor for a flight rule, which has already waited out the noise.
 */
function mayReturn({ incident, now }: IncidentContext<"anomaly">): boolean {
  const { paged, declined, fault } = incident;
  const remedy = fault.finding?.remedy;
  const overtaken = remedy && !remedy.asap && now >= remedy.deadline;
  if (overtaken || remedy?.source === "rule" || !(openOffer(incident) || declined)) return false;
  return paged.length > 0 && now < (fault.clearSince ?? now) + QUIET;
}

/** What follows when a detector that can see no longer reports its finding. */
export function noLongerFound(
  context: IncidentContext<"anomaly">,
  fault: Anomaly,
  { remedied }: DetectorResult,
): NewEvent[] {
  const { subject, declined } = context.incident;
  const { note, isUnproven } = remedied?.find((one) => one.fault === subject) ?? {};
  if (note && isUnproven) return holdOpen(context, { reason: note, until: "proven" });
  // A monitor that will say when its alert is over has not said so.
  const firing = !declined?.resolved && fault.firing?.some(({ series }) => series);
  const stays = holdsRefusal(context) || (!note && (firing || mayReturn(context)));
  if (!stays) return [...draftNonconformance(context), { type: "Closed", cleared: true, note }];
  return fault.clearSince === undefined || fault.awaitsExamination ? [{ type: "FindingCleared" }] : [];
}
