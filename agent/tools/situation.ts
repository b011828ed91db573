import { MINUTE } from "../../physics/time.ts";
import { citeCheck, type Verdict } from "../../policy/authority/judge.ts";
import type { Proposal } from "../../policy/authority/proposal.ts";
import type { CdmAssessment } from "../../policy/conjunction/assessment.ts";
import {
  formatDistance,
  formatDuration,
  formatProbability,
  formatSpeed,
  formatUtc,
  formatUtcSeconds,
} from "../../policy/figures.ts";
import { preheatRemark } from "../../policy/fleet/preheat.ts";
import type { IncidentContext } from "../../policy/incident/context.ts";
import { governingAssessment, liveSequence, openOffer } from "../../policy/incident/incident.ts";
import { judgeInContext } from "../../policy/incident/offers.ts";
import { spentMps } from "../../policy/incident/rule-inputs.ts";
import { shiftsFrom } from "../../policy/rota/cover.ts";
import { type Lines, present, type ToolContext } from "./tool.ts";

// The incident as a model is told it. Each figure has its unit beside it, which is how the checks know it.

const LISTED = 4;

function approachLines(
  { context: { incident, vehicle, fleet, now }, kp }: ToolContext,
  warning: CdmAssessment,
): Lines {
  const { risk, level, tca, other } = warning;
  const predicted = incident.approach?.flown?.predicted;
  return [
    `Conjunction: closest approach at ${formatUtcSeconds(tca, now)}, in ${formatDuration(tca - now)}. Miss ${formatDistance(risk.missM)}, Pc ${formatProbability(risk.pc)}, level ${level}.`,
    `Red starts at Pc ${formatProbability(fleet.risk.red)}, and a burn aims for ${formatProbability(fleet.risk.targetPc)}.`,
    risk.diluted && `Pc is diluted: with better tracking it could reach ${formatProbability(risk.maxPc)}.`,
    risk.assumed && "Pc rests on element sets and an assumed covariance.",
    `The other object's type is ${other.type}. Can it manoeuvre: ${other.manoeuvrable}.`,
    vehicle ? preheatRemark(vehicle) : "This vehicle is not in the fleet.",
    predicted &&
      `After our burn: miss ${formatDistance(predicted.missM)}, Pc ${formatProbability(predicted.pc)}, predicted.`,
    kp !== undefined && `Space weather: Kp ${kp}. It does not change a message's Pc.`,
  ];
}

const detailsOf = ({ describe }: ToolContext, proposal: Proposal): string[] =>
  present([proposal.option && `option ${proposal.option.kind}`, proposal.plan && describe(proposal)]);

/** What happened, and what code proposes. The tier is left for `statusLines`. */
export function incidentLines(toolContext: ToolContext): string[] {
  const { incident, now, vehicle } = toolContext.context;
  const { fault, offer } = incident;
  const warning = governingAssessment(incident);
  return present([
    `It is ${formatUtc(now)}.${vehicle ? ` Incident ${incident.id} on ${vehicle.name}.` : ""}`,
    ...(warning ? approachLines(toolContext, warning) : []),
    fault?.finding && `Finding: ${fault.finding.title}.`,
    ...(fault?.finding?.lines ?? []),
    fault && !fault.finding && "An alert came in, and no detector has confirmed it.",
    fault?.blind && `Telemetry cannot confirm or clear it: ${fault.blind}.`,
    ...(fault?.related ?? []).map((line) => `May bear on it: ${line}`),
    offer &&
      `Computed proposal: ${[offer.verdict.action, ...detailsOf(toolContext, offer.proposal)].join(", ")}.`,
  ]);
}

/** What came from outside, which a model may read and which vouches for nothing. */
export function outsideOf({ incident }: IncidentContext): { names: string[]; text: object } {
  const warning = governingAssessment(incident);
  const { name, id } = warning?.other ?? {};
  const alerts = incident.fault?.alerts.slice(0, LISTED).map(({ summary }) => summary.slice(0, 600));
  return {
    names: present([name, id?.toString(), warning?.messageId, warning?.originator, incident.vehicle]),
    text: {
      vehicle: incident.vehicle,
      otherObject: name,
      catalogId: id,
      message: warning?.messageId,
      alerts,
    },
  };
}

export function verdictLine({ tier, checks }: Verdict): string {
  const unmet = checks.filter(({ status }) => status !== "passed").map(citeCheck);
  const alone = checks.filter(({ rule }) => rule === "A4").map(citeCheck);
  return `Tier ${tier}: ${(unmet.length > 0 ? unmet : alone).join("; ")}.`;
}

/** Where the decision stands, and what happens if nobody answers. */
export function statusLines({ incident, now }: IncidentContext): string[] {
  const sequence = liveSequence(incident);
  const plan = openOffer(incident)?.proposal.plan;
  return present([
    incident.offer && verdictLine(incident.offer.verdict),
    plan &&
      `A person must decide by ${formatUtc(plan.decideBy, now)}, in ${formatDuration(plan.decideBy - now)}.`,
    sequence && !sequence.stopped
      ? "If nobody answers, the action goes ahead. Only an abort stops it."
      : "If nobody answers, nothing is sent.",
    ...(incident.sequence?.commands ?? []).map(
      ({ name, status, sentAt }) =>
        `Step ${name}: ${status}${sentAt ? `, left at ${formatUtc(sentAt, now)}` : ""}.`,
    ),
    incident.declined && "A person turned the action down.",
    incident.closedAt !== undefined && "The incident is closed.",
  ]);
}

export function proposalLine(
  { describe }: ToolContext,
  context: IncidentContext,
  proposal: Proposal,
): string {
  const { option, plan } = proposal;
  const { tier, checks } = judgeInContext(context, proposal);
  const refused = tier === "refused" && checks.find(({ status }) => status === "failed");
  return present([
    `${option ? `${option.kind}: ` : ""}${describe(proposal)}.`,
    option && !option.reachesTarget && "It falls short of the target.",
    plan &&
      `Its first step must start by ${formatUtc(plan.deadline, context.now)}; decide by ${formatUtc(plan.decideBy, context.now)}.`,
    refused && `Refused: ${citeCheck(refused)}.`,
  ]).join(" ");
}

export function optionLines(toolContext: ToolContext): string[] {
  const { context } = toolContext;
  const { incident, vehicle, state } = context;
  const planning = incident.approach?.planning;
  const options = [...(planning?.proposals ?? []), ...(planning?.dropped ?? [])];
  if (options.length === 0)
    return [`No burn is on offer${planning?.obstacle ? `: ${planning.obstacle}` : ""}.`];
  return present([
    ...options.map((one) => proposalLine(toolContext, context, one)),
    vehicle?.propulsion &&
      `Delta-v left before any of them: ${formatSpeed(vehicle.propulsion.budgetMps - spentMps(state, incident))}.`,
  ]);
}

/** The mission notes that have not yet run out. */
export const notesOf = ({ fleet, vehicle, now }: IncidentContext) =>
  fleet.notes.filter((note) => note.vehicle === vehicle?.name && now < note.to);

export function noteLines(context: IncidentContext): string[] {
  const lines = notesOf(context).map(
    ({ from, to, text }) =>
      `Mission note, in force ${formatUtc(from, context.now)} to ${formatUtc(to, context.now)}: ${text}`,
  );
  return lines.length > 0 ? lines : ["There are no mission notes."];
}

export async function commandPathLines({ context, passes }: ToolContext): Promise<Lines> {
  const { fleet, vehicle, now, manualLink } = context;
  const span = ({ from, to }: { from: number; to: number }) =>
    `${formatUtc(Math.max(from, now), now)} to ${formatUtc(to, now)}`;
  const shifts = shiftsFrom(fleet, now).slice(0, LISTED);
  const contacts = (await passes())?.slice(0, LISTED);
  const planned = vehicle?.schedule.filter(({ to }) => now < to).slice(0, 2 * LISTED) ?? [];
  return [
    shifts.length > 0
      ? `Somebody is on call ${shifts.map(span).join(", and ")}.`
      : "The rota says nothing of the days ahead.",
    `An engineer needs ${formatDuration(fleet.paging.answerMin * MINUTE)} to answer a page.`,
    manualLink ? "A person sends each command." : "Gonogo sends the commands.",
    vehicle &&
      `Uplink takes ${vehicle.uplinkMin} min.${vehicle.orbitMin ? ` An orbit takes ${vehicle.orbitMin} min.` : ""}`,
    vehicle?.stations.length
      ? `Passes: ${contacts?.map(span).join(", ") || "unknown"}.`
      : "The link is always up.",
    ...planned.map(
      (activity) =>
        `Scheduled activity ${activity.name}: ${span(activity)}${activity.movingFrom === undefined ? "" : ", if its move is confirmed"}.`,
    ),
  ];
}
