import type { BurnOutcome } from "../../../physics/avoidance/burn.ts";
import { limitDeadlineOf } from "../../../policy/anomaly/deadline.ts";
import { faultOf } from "../../../policy/anomaly/fault.ts";
import { faultsAgainstBurn, otherOpenIncidents } from "../../../policy/anomaly/open-faults.ts";
import { refusingChecks, type Verdict } from "../../../policy/authority/judge.ts";
import type { Plan, Proposal } from "../../../policy/authority/proposal.ts";
import { approachOf, governingAssessment } from "../../../policy/conjunction/approach.ts";
import { listBurnsToWeigh } from "../../../policy/conjunction/burn-risk.ts";
import { burnsPhrase } from "../../../policy/conjunction/earlier-burns.ts";
import { formatDuration, formatUtc } from "../../../policy/figures.ts";
import { BURN, DRAG } from "../../../policy/fleet/actions.ts";
import type { IncidentContext } from "../../../policy/incident/context.ts";
import { liveSequence, type Offer, openOffer } from "../../../policy/incident/incident.ts";
import { approvalsNeeded } from "../../../policy/incident/offers.ts";
import { missionNotesOver } from "../../../policy/incident/rule-inputs.ts";
import { isPaging } from "../../../policy/paging/escalation.ts";
import { plannedBurnOf } from "../../../policy/planned-burn/planned-burn.ts";
import {
  actionPhrase,
  approvalCaveats,
  CHECK_THE_VEHICLE,
  gatingCheck,
  headlinePhrase,
  passedUnmitigated,
  proposalPhrase,
  riskPhrase,
  topicOf,
  uncheckedIn,
} from "../phrases.ts";
import { capitalise, defuseText, people, type TextPart } from "../text.ts";
import { by, byOrOverHttp } from "../thread/reply.ts";
import { optionsButton } from "./button-layout.ts";
import { type ButtonStyle, button, buttonRow } from "./buttons.ts";
import type { CardStatus } from "./parts.ts";
import { describeCompletion, describeProgress } from "./progress.ts";

const noun = ({ action }: Proposal): string =>
  action === DRAG ? "drag spell" : action === BURN ? "burn" : "action";

const TAKE_OVER: TextPart[] = [{ bold: "A person must take this over." }, " Nothing will be sent."];

function otherOptions({ incident, now }: IncidentContext) {
  const open = approachOf(incident)?.planning?.proposals.some(({ plan }) => plan && now < plan.decideBy);
  return open && incident.closedAt === undefined && optionsButton(incident.id);
}

function onIt(context: IncidentContext) {
  const { incident, now } = context;
  const taken = incident.onIt && now < incident.onIt.until;
  return isPaging(context) && !taken && button("on_it", "I'm on it", { incidentId: incident.id });
}

const NOTES_SHOWN = 3;

/** No rule can read a mission note, so whoever approves must. */
function noteRemarks(notes: string[]): string[] {
  const shown = notes.slice(0, NOTES_SHOWN).map((text) => `⚠ Mission note: “${defuseText(text, 400)}”`);
  const more = notes.length - shown.length;
  return more > 0 ? [...shown, `⚠ And ${more} more: see /gonogo note`] : shown;
}

const INCIDENTS_SHOWN = 3;

/** The vehicle's other open incidents, with those that may bear on a burn first. */
function incidentRemarks(context: IncidentContext): string[] {
  const carded = otherOpenIncidents(context).filter(({ announced }) => announced);
  const others = [...new Set([...faultsAgainstBurn(context), ...carded])];
  const shown = others.slice(0, INCIDENTS_SHOWN).map((one) => {
    const topic = `${approachOf(one) ? "close approach with " : ""}${defuseText(topicOf(one), 120)}`;
    return `⚠ Also open: ${topic} (${one.id}, since ${formatUtc(one.openedAt, context.now)})`;
  });
  const more = others.length - shown.length;
  return more > 0 ? [...shown, `⚠ And ${more} more: see /gonogo incidents`] : shown;
}

const catchesNow = (context: IncidentContext, proposal: Proposal): string[] => [
  ...approvalCaveats(context.incident, proposal),
  ...(missionNotesOver(context, proposal.plan).length > 0 ? ["Read the mission note first"] : []),
];

function confirmation(context: IncidentContext, offer: Offer): ButtonStyle["confirm"] {
  const { incident, now, manualLink } = context;
  const { proposal, approvedBy } = offer;
  const sending = manualLink ? "You will be shown each command to send" : "Gonogo will send the commands";
  const last = approvedBy.length + 1 >= approvalsNeeded(context, proposal);
  const sentences = [
    `${incident.vehicle}: ${proposalPhrase(proposal, incident, now)}`,
    ...catchesNow(context, proposal),
    last ? sending : "It then needs a second approver",
  ];
  return { title: `Approve this ${noun(proposal)}?`, text: `${sentences.join(". ")}.`, yes: "Approve" };
}

function question({ incident, now }: IncidentContext, proposal: Proposal, { commitAt }: Plan): string {
  if (approachOf(incident)?.operatorReply === "they_move")
    return `they move; our ${noun(proposal)} is still on offer`;
  return now < commitAt && !proposal.burns
    ? `watching; ${proposal.option ? `a ${noun(proposal)}` : headlinePhrase(proposal)} is ready`
    : `${headlinePhrase(proposal)} needs your go`;
}

/** The station of the pass that a plan must be decided for. A booked pass has its name only in the vehicle's contacts. */
function findStation({ vehicle }: IncidentContext, { passes = [], decideBy }: Plan): string | undefined {
  return [...(vehicle?.contacts ?? []), ...passes].find(({ from }) => from === decideBy)?.station;
}

function explainGate(verdict: Verdict): string {
  const why = gatingCheck(verdict);
  return [
    why && `It needs a go because ${why.reason}.`,
    uncheckedIn(verdict).length === 0 && "All safety checks passed.",
  ]
    .filter(Boolean)
    .join(" ");
}

function asking(context: IncidentContext, offer: Offer, plan: Plan): CardStatus {
  const { incident, now } = context;
  const { proposal, verdict, approvedBy } = offer;
  const about = { incidentId: incident.id, offer: offer.number };
  const watching = now < plan.commitAt && !proposal.burns;
  const ask = `approve ${actionPhrase(proposal)} by ${formatUtc(plan.decideBy, now)} (${formatDuration(plan.decideBy - now)})`;
  const confirm = confirmation(context, offer);
  const second =
    approvedBy.length > 0 ? ["\nApproved by ", ...people(approvedBy), "; it needs one more."] : [];
  return {
    headline: question(context, proposal, plan),
    push: [watching ? `watching. If it stays so, ${ask}` : ask, ...catchesNow(context, proposal)].join(". "),
    decideBy: plan.decideBy,
    station: findStation(context, plan),
    lead: [
      ...(watching ? [`\nNo decision is needed before ${formatUtc(plan.commitAt, now)}.`] : []),
      ...second,
    ],
    remarks: [
      ...uncheckedIn(verdict).map(({ reason }) => `⚠ ${capitalise(reason)}`),
      ...incidentRemarks(context),
      ...noteRemarks(missionNotesOver(context, plan)),
    ],
    ifNoAnswer: `${approvalsNeeded(context, proposal) > 1 ? "Two approvers are needed. " : ""}If nobody answers, nothing is sent.`,
    buttons: buttonRow(
      button("approve", proposal.action === BURN ? "Approve burn" : "Approve", about, {
        style: "primary",
        confirm,
      }),
      button("reject", "Reject", about, { style: "danger" }),
      otherOptions(context),
      onIt(context),
    ),
    footnote: explainGate(verdict),
  };
}

function refusing(context: IncidentContext, { proposal, verdict }: Offer): CardStatus {
  // The later rules give the plainer reasons.
  const cause = refusingChecks(verdict.checks).at(-1);
  if (!proposal.option && approachOf(context.incident)?.planning?.failures)
    return { headline: "the planner failed; escalated", lead: TAKE_OVER, buttons: buttonRow(onIt(context)) };
  if (proposal.burns)
    return {
      icon: "⛔",
      headline: "planned burn is refused",
      push: cause && `planned burn is refused, because ${cause.reason}`,
      lead: [{ bold: "Nothing will be sent." }, " Send it again with a correction, or withdraw it."],
      reason: [...new Set(refusingChecks(verdict.checks).map(({ reason }) => `Refused: ${reason}.`))].join(
        "\n",
      ),
    };
  const headline = `no ${noun(proposal)} is possible; escalated`;
  return {
    headline,
    push: cause && `${headline}, because ${cause.reason}`,
    lead: TAKE_OVER,
    reason: cause && `Why: ${cause.reason}.`,
    buttons: buttonRow(otherOptions(context), onIt(context)),
  };
}

function escalating(context: IncidentContext): CardStatus {
  const past = context.now >= (governingAssessment(context.incident)?.tca ?? Number.POSITIVE_INFINITY);
  const { incident, now } = context;
  const offer = openOffer(incident);
  const limitAt = offer && incident.kind === "anomaly" ? limitDeadlineOf(incident, offer) : undefined;
  const decideBy = limitAt !== undefined && limitAt > now ? limitAt : undefined;
  const takeOver = decideBy === undefined ? TAKE_OVER : ["\n", ...TAKE_OVER];
  return {
    decideBy,
    headline: "escalated to a person",
    push: context.vehicle ? undefined : "not in the fleet, so escalated to a person",
    lead: past ? [{ bold: "It has already passed: a person should check the vehicle." }] : takeOver,
    buttons: buttonRow(otherOptions(context), onIt(context)),
  };
}

const describeBurnRisk = (context: IncidentContext, worst: BurnOutcome): string =>
  `At worst, ${burnsPhrase(listBurnsToWeigh(context))} would leave ${riskPhrase(worst)}. Ask for a screening of our trajectory with the burn in it.`;

function advising(context: IncidentContext): CardStatus {
  const approach = approachOf(context.incident);
  const cover = approach?.planning?.cover;
  if (cover)
    return {
      headline: `${approach.predatesBurn ? "" : "to be "}cleared by another burn`,
      lead: [`The burn of ${cover.incidentId} clears this approach too.`],
    };
  if (approach?.burnRisk?.redOutcome)
    return {
      icon: "🟡",
      headline: "could be red after our own burn",
      lead: [describeBurnRisk(context, approach.burnRisk.redOutcome)],
    };
  const clear = governingAssessment(context.incident)?.notable === false;
  return {
    headline: clear ? "the risk has cleared" : "watching",
    lead: [clear ? "No burn is needed." : "No burn is proposed at this level."],
    buttons: buttonRow(otherOptions(context), onIt(context)),
  };
}

function howToReconsider({ incident, now }: IncidentContext): string[] {
  if (incident.closedAt !== undefined) return [];
  const runbook = faultOf(incident)?.runbook;
  if (runbook) return ["To change your mind while this is open, ask for the runbook again with /gonogo run."];
  const planning = approachOf(incident)?.planning;
  if (!planning) return [];
  const lastAt = Math.max(...planning.proposals.flatMap(({ plan }) => plan?.decideBy ?? []));
  return [
    now < lastAt
      ? `To change your mind, choose under Other options and approve by ${formatUtc(lastAt, now)}.`
      : "It is too late to change your mind: no option is left.",
  ];
}

function settled(context: IncidentContext): CardStatus {
  const { declined, sequence, closedAt, offer } = context.incident;
  const approach = approachOf(context.incident);
  const flown = approach?.flown || (sequence && !sequence.stopped);
  if (declined?.resolved) {
    const lead = ["Resolved", ...by(declined.by), ". It is still watched until it is over."];
    return {
      headline: "resolved by hand",
      lead,
      reason: `Note: ${declined.reason}`,
      buttons: buttonRow(otherOptions(context)),
    };
  }
  if (sequence && flown && !declined) return describeCompletion(context, sequence);
  if (declined) {
    const verb = offer?.status === "authorised" ? "aborted" : "rejected";
    return {
      headline: `${verb}; ${flown ? "no further burn" : "nothing will be sent"}`,
      lead: [capitalise(verb), ...byOrOverHttp(declined.by), ". Nothing is armed."],
      reason: `Reason: ${declined.reason}`,
      remarks: passedUnmitigated(context.incident) ? [`⚠ ${CHECK_THE_VEHICLE}`] : howToReconsider(context),
      buttons: buttonRow(otherOptions(context)),
    };
  }
  if (plannedBurnOf(context.incident) && closedAt !== undefined)
    return {
      icon: "⚪",
      headline: `planned burn was not ${plannedBurnOf(context.incident)?.flown[0] ? "finished" : "flown"}`,
      lead: ["Nothing is armed."],
    };
  if (!approach && closedAt !== undefined)
    return { icon: "⚪", headline: "closed", lead: ["Nothing is armed."] };
  if (offer?.verdict.action === "escalate") return escalating(context);
  if (passedUnmitigated(context.incident))
    return { headline: "passed with no burn", lead: [{ bold: CHECK_THE_VEHICLE }] };
  return {
    icon: "⚪",
    headline: closedAt === undefined ? "working out the options" : "closed with no burn",
    lead: ["Nothing is armed."],
  };
}

export function describeStatus(context: IncidentContext): CardStatus {
  const sequence = liveSequence(context.incident);
  const offer = openOffer(context.incident);
  if (sequence) return describeProgress(context, sequence);
  if (!offer) return settled(context);
  if (offer.verdict.tier === "refused") return refusing(context, offer);
  if (offer.proposal.plan) return asking(context, offer, offer.proposal.plan);
  return offer.verdict.action === "escalate" ? escalating(context) : advising(context);
}
