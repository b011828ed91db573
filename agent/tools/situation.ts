import { MINUTE } from "../../physics/time.ts";
import { cite, type Verdict } from "../../policy/authority/judge.ts";
import type { Proposal } from "../../policy/authority/proposal.ts";
import { distance, duration, probability, speed, utc, utcSeconds } from "../../policy/figures.ts";
import { preheatRemark } from "../../policy/fleet/preheat.ts";
import { governing, liveSequence, openOffer } from "../../policy/incident/incident.ts";
import { verdictOn } from "../../policy/incident/offers.ts";
import type { Scene } from "../../policy/incident/scene.ts";
import { spentMps } from "../../policy/incident/situation.ts";
import type { Warning } from "../../policy/incident/warning.ts";
import { shiftsFrom } from "../../policy/rota/cover.ts";
import { type Bench, type Lines, present } from "./tool.ts";

// The incident as a model is told it. Each figure has its unit beside it, which is how the checks know it.

const LISTED = 4;

function approachLines({ scene: { incident, vehicle, fleet, now }, kp }: Bench, warning: Warning): Lines {
  const { risk, level, tca, other } = warning;
  const predicted = incident.approach?.flown?.predicted;
  return [
    `Conjunction: closest approach at ${utcSeconds(tca, now)}, in ${duration(tca - now)}. Miss ${distance(risk.missM)}, Pc ${probability(risk.pc)}, level ${level}.`,
    `Red starts at Pc ${probability(fleet.risk.red)}, and a burn aims for ${probability(fleet.risk.targetPc)}.`,
    risk.diluted && `Pc is diluted: with better tracking it could reach ${probability(risk.maxPc)}.`,
    risk.assumed && "Pc rests on element sets and an assumed covariance.",
    `The other object's type is ${other.type}. Can it manoeuvre: ${other.manoeuvrable}.`,
    vehicle ? preheatRemark(vehicle) : "This vehicle is not in the fleet.",
    predicted &&
      `After our burn: miss ${distance(predicted.missM)}, Pc ${probability(predicted.pc)}, predicted.`,
    kp !== undefined && `Space weather: Kp ${kp}. It does not change a message's Pc.`,
  ];
}

const detailsOf = ({ describe }: Bench, proposal: Proposal): string[] =>
  present([proposal.option && `option ${proposal.option.kind}`, proposal.plan && describe(proposal)]);

/** What happened, and what code proposes. The tier is left for `statusLines`. */
export function incidentLines(bench: Bench): string[] {
  const { incident, now, vehicle } = bench.scene;
  const { fault, offer } = incident;
  const warning = governing(incident);
  return present([
    `It is ${utc(now)}.${vehicle ? ` Incident ${incident.id} on ${vehicle.name}.` : ""}`,
    ...(warning ? approachLines(bench, warning) : []),
    fault?.finding && `Finding: ${fault.finding.title}.`,
    ...(fault?.finding?.lines ?? []),
    fault && !fault.finding && "An alert came in, and no detector has confirmed it.",
    fault?.blind && `Telemetry cannot confirm or clear it: ${fault.blind}.`,
    ...(fault?.related ?? []).map((line) => `May bear on it: ${line}`),
    offer && `Computed proposal: ${[offer.verdict.action, ...detailsOf(bench, offer.proposal)].join(", ")}.`,
  ]);
}

/** What came from outside, which a model may read and which vouches for nothing. */
export function outsideOf({ incident }: Scene): { names: string[]; text: object } {
  const warning = governing(incident);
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
  const unmet = checks.filter(({ status }) => status !== "passed").map(cite);
  const alone = checks.filter(({ rule }) => rule === "A4").map(cite);
  return `Tier ${tier}: ${(unmet.length > 0 ? unmet : alone).join("; ")}.`;
}

/** Where the decision stands, and what happens if nobody answers. */
export function statusLines({ incident, now }: Scene): string[] {
  const sequence = liveSequence(incident);
  const plan = openOffer(incident)?.proposal.plan;
  return present([
    incident.offer && verdictLine(incident.offer.verdict),
    plan && `A person must decide by ${utc(plan.decideBy, now)}, in ${duration(plan.decideBy - now)}.`,
    sequence && !sequence.stopped
      ? "If nobody answers, the action goes ahead. Only an abort stops it."
      : "If nobody answers, nothing is sent.",
    ...(incident.sequence?.commands ?? []).map(
      ({ name, status, sentAt }) =>
        `Step ${name}: ${status}${sentAt ? `, left at ${utc(sentAt, now)}` : ""}.`,
    ),
    incident.declined && "A person turned the action down.",
    incident.closedAt !== undefined && "The incident is closed.",
  ]);
}

export function proposalLine({ describe }: Bench, scene: Scene, proposal: Proposal): string {
  const { option, plan } = proposal;
  const { tier, checks } = verdictOn(scene, proposal);
  const refused = tier === "refused" && checks.find(({ status }) => status === "failed");
  return present([
    `${option ? `${option.kind}: ` : ""}${describe(proposal)}.`,
    option && !option.reachesTarget && "It falls short of the target.",
    plan &&
      `Its first step must start by ${utc(plan.deadline, scene.now)}; decide by ${utc(plan.decideBy, scene.now)}.`,
    refused && `Refused: ${cite(refused)}.`,
  ]).join(" ");
}

export function optionLines(bench: Bench): string[] {
  const { scene } = bench;
  const { incident, vehicle, state } = scene;
  const planning = incident.approach?.planning;
  const options = [...(planning?.proposals ?? []), ...(planning?.dropped ?? [])];
  if (options.length === 0)
    return [`No burn is on offer${planning?.obstacle ? `: ${planning.obstacle}` : ""}.`];
  return present([
    ...options.map((one) => proposalLine(bench, scene, one)),
    vehicle?.propulsion &&
      `Delta-v left before any of them: ${speed(vehicle.propulsion.budgetMps - spentMps(state, incident))}.`,
  ]);
}

/** The mission notes that have not yet run out. */
export const notesOf = ({ fleet, vehicle, now }: Scene) =>
  fleet.notes.filter((note) => note.vehicle === vehicle?.name && now < note.to);

export function noteLines(scene: Scene): string[] {
  const lines = notesOf(scene).map(
    ({ from, to, text }) =>
      `Mission note, in force ${utc(from, scene.now)} to ${utc(to, scene.now)}: ${text}`,
  );
  return lines.length > 0 ? lines : ["There are no mission notes."];
}

export async function commandPathLines({ scene, passes }: Bench): Promise<Lines> {
  const { fleet, vehicle, now, manualLink } = scene;
  const span = ({ from, to }: { from: number; to: number }) =>
    `${utc(Math.max(from, now), now)} to ${utc(to, now)}`;
  const shifts = shiftsFrom(fleet, now).slice(0, LISTED);
  const contacts = (await passes())?.slice(0, LISTED);
  const planned = vehicle?.schedule.filter(({ to }) => now < to).slice(0, 2 * LISTED) ?? [];
  return [
    shifts.length > 0
      ? `Somebody is on call ${shifts.map(span).join(", and ")}.`
      : "The rota says nothing of the days ahead.",
    `An engineer needs ${duration(fleet.paging.answerMin * MINUTE)} to answer a page.`,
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
