import type { Instant } from "../../../physics/time.ts";
import { isOnlyInfo, isOnlyRequested } from "../../../policy/anomaly/fault.ts";
import { seemsOver } from "../../../policy/anomaly/recovery.ts";
import { CRITICAL, WARNING } from "../../../policy/anomaly/severity.ts";
import { governingAssessment } from "../../../policy/conjunction/approach.ts";
import { restOf } from "../../../policy/conjunction/under-way.ts";
import type { IncidentContext } from "../../../policy/incident/context.ts";
import { type Incident, liveSequence, openOffer } from "../../../policy/incident/incident.ts";
import { isPaging } from "../../../policy/paging/escalation.ts";
import { activeCommands, openVisit } from "../../../policy/procedure/sequence.ts";
import { nextSendAt, stepButtons, stepNeed } from "../card/step.ts";

// The order of incidents in every list.

/** The worst first. */
export const GRADE_ICONS = { critical: "🔴", urgent: "🟠", slow: "🟡", planned: "🔵", calm: "🟢" };
type Grade = keyof typeof GRADE_ICONS;
export const GRADES = Object.keys(GRADE_ICONS) as Grade[];

function gradeFault(incident: Incident<"anomaly">): Grade {
  const { fault } = incident;
  // A held fault has not been shown to be over.
  if (seemsOver(incident) && !fault.held) return "slow";
  if ((fault.worstSeverity ?? WARNING) >= CRITICAL) return "critical";
  if (isOnlyRequested(fault)) return "planned";
  return isOnlyInfo(fault) || (fault.finding ?? fault.runbook)?.urgent === false ? "slow" : "urgent";
}

function gradeApproach({ incident, fleet }: IncidentContext<"conjunction">): Grade {
  const { flown, predatesBurn, planning, burnRisk } = incident.approach;
  const warning = governingAssessment(incident);
  const predicted = predatesBurn && !liveSequence(incident) ? flown?.predicted : undefined;
  // A prediction is not a measurement, so it never makes an approach calm.
  if (predicted) return predicted.pc >= fleet.risk.red ? "critical" : "slow";
  if (planning?.cover) return "slow";
  if (warning?.level === "red") return warning.risk.assumed ? "urgent" : "critical";
  if (!warning || warning.level === "unknown") return "urgent";
  return warning.notable || burnRisk?.redOutcome ? "slow" : "calm";
}

export function gradeOf(context: IncidentContext): Grade {
  const { incident } = context;
  if (liveSequence(incident)?.stopped) return "critical";
  if (incident.kind === "anomaly") return gradeFault(incident);
  if (incident.kind === "conjunction") return gradeApproach({ ...context, incident });
  return liveSequence(incident) && needsPerson(context) ? "urgent" : "planned";
}

/** Its card asks for a go, an answer, or somebody to take over, whether or not anybody has been paged yet. */
export function needsPerson(context: IncidentContext): boolean {
  const { incident } = context;
  const sequence = liveSequence(incident);
  if (sequence) {
    const asksOfStep = activeCommands(sequence).some(
      (command) => stepNeed(command, sequence) || stepButtons(incident.id, command, sequence).length > 0,
    );
    return asksOfStep || !!openVisit(sequence)?.asked || !!restOf(incident)?.fallsShort;
  }
  const offer = openOffer(incident);
  if (!offer) return false;
  return (
    !!offer.proposal.plan ||
    offer.verdict.tier === "refused" ||
    offer.verdict.action === "escalate" ||
    isPaging(context)
  );
}

export function nextDeadline({ incident, now }: IncidentContext): { at: Instant; of: string } | undefined {
  const sequence = liveSequence(incident);
  const visit = openVisit(sequence);
  const offer = openOffer(incident);
  const step = sequence && activeCommands(sequence).find(({ status }) => status === "offered")?.notAfter;
  const sendAt = sequence && nextSendAt(sequence, now);
  const decideBy = offer?.verdict.tier === "refused" ? undefined : offer?.proposal.plan?.decideBy;
  const tca = governingAssessment(incident)?.tca;
  if (visit?.asked) return { at: visit.until, of: "answer by" };
  if (step) return { at: step, of: "send by" };
  if (sendAt) return { at: sendAt, of: "next command at" };
  if (decideBy) return { at: decideBy, of: "decide by" };
  return tca === undefined ? undefined : { at: tca, of: "closest approach" };
}

/** By grade, then what waits for a person, then by deadline. What has no deadline is overdue since it opened. */
export function sortWorstFirst(contexts: IncidentContext[]): IncidentContext[] {
  return contexts
    .toSorted((a, b) => a.incident.id.localeCompare(b.incident.id, "en", { numeric: true }))
    .map((context) => ({
      context,
      grade: GRADES.indexOf(gradeOf(context)),
      waits: Number(needsPerson(context)),
      dueAt: nextDeadline(context)?.at ?? context.incident.openedAt,
    }))
    .sort((a, b) => a.grade - b.grade || b.waits - a.waits || a.dueAt - b.dueAt)
    .map(({ context }) => context);
}
