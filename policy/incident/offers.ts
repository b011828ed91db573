import { citeCheck, judge, refusingChecks, type Verdict } from "../authority/judge.ts";
import type { Plan, Proposal } from "../authority/proposal.ts";
import { burnsOf } from "../authority/proposal.ts";
import { formatUtc } from "../figures.ts";
import { authorityFor } from "../fleet/vehicle.ts";
import { canStop, createCommands } from "../procedure/sequence.ts";
import { fingerprintOf } from "../procedure/steps.ts";
import { stopSequence } from "../procedure/stopping.ts";
import { whyGoWaits } from "../provider-screening/gate.ts";
import { onCallNow } from "../rota/cover.ts";
import {
  due,
  type IncidentContext,
  type InputResult,
  kindOf,
  type Refusal,
  refuse,
  type Timer,
} from "./context.ts";
import type { NewEvent } from "./events.ts";
import { awaitsPlanning, liveSequence, type Offer, openOffer } from "./incident.ts";
import type { InputOf } from "./inputs.ts";
import { draftNonconformance } from "./nonconformance.ts";
import { gatherRuleInputs } from "./rule-inputs.ts";

export const judgeInContext = (context: IncidentContext, proposal: Proposal): Verdict =>
  judge(proposal, gatherRuleInputs(context, proposal));

const commandsOf = ({ action, plan }: Proposal): string =>
  JSON.stringify([action, plan?.deadline, plan?.decideBy, fingerprintOf(plan?.steps)]);

/** Puts a proposal on the card. One with the commands of the open offer keeps its number, and its approvals. */
export function makeOffer(context: IncidentContext, proposal: Proposal, by?: string): NewEvent {
  const open = openOffer(context.incident);
  const same = open && commandsOf(open.proposal) === commandsOf(proposal);
  const number = same
    ? open.number
    : Math.max(context.incident.offer?.number ?? 0, context.state.skipped ?? 0) + 1;
  const ruleInputs = gatherRuleInputs(context, proposal);
  return { type: "Judged", number, proposal, ruleInputs, verdict: judge(proposal, ruleInputs), by };
}

export function approvalsNeeded({ vehicle }: Pick<IncidentContext, "vehicle">, { action }: Proposal): number {
  return authorityFor(vehicle, action)?.approvers ?? 1;
}

function authorised({ incident, now, manualLink }: IncidentContext, offer: Offer, plan: Plan): NewEvent {
  const commands = createCommands(`${incident.id}.${offer.number}`, offer.proposal.action, plan, now);
  return { type: "Authorised", manual: manualLink, commands };
}

export const REPLANNING = refuse(
  "busy",
  "The options are being worked out again. Look at the card in a moment.",
);

export const refuseWhileLocked = (reason: string): Refusal =>
  refuse("not_allowed", `Commanding is locked: ${reason}. Nothing has changed.`);

export const refuseByPolicy = ({ checks }: Verdict): Refusal =>
  refuse("not_allowed", `The policy refuses this: ${refusingChecks(checks).map(citeCheck).join("; ")}.`);

export function approve(context: IncidentContext, { by, offer: number }: InputOf<"approve">): InputResult {
  const { incident } = context;
  const { offer, declined } = incident;
  const plan = offer?.proposal.plan;
  if (offer?.number !== number || !plan) {
    return refuse(
      "stale",
      "That proposal has expired or been replaced, and your tap approved nothing. Check the card.",
    );
  }
  if (declined)
    return refuse("already", "This has already been turned down", declined.by ? [declined.by] : []);
  if (offer.status === "authorised")
    return refuse("already", "This has already been authorised", offer.approvedBy);
  if (!openOffer(incident))
    return refuse(
      "too_late",
      `Too late: the decision was due by ${formatUtc(plan.decideBy)}. Nothing was sent.`,
    );
  if (awaitsPlanning(incident)) return REPLANNING;
  const verdict = judgeInContext(context, offer.proposal);
  if (verdict.tier === "refused") return refuseByPolicy(verdict);
  if (incident.locked) return refuseWhileLocked(incident.locked);
  const waitReason = whyGoWaits(context, offer.proposal);
  if (waitReason) return refuse("not_allowed", `The go must wait, because ${waitReason}. Check the card.`);
  if (offer.approvedBy.includes(by))
    return refuse("already", "Your approval is stored. This needs a second approver.");
  const complete = offer.approvedBy.length + 1 >= approvalsNeeded(context, offer.proposal);
  const others = context.fleet.people.filter(({ id, approver }) => approver && id !== by).map(({ id }) => id);
  return complete
    ? [{ type: "Approved", by }, authorised(context, offer, plan)]
    : [{ type: "Approved", by, page: others }];
}

/** Reject and Abort are one request, so that no version of the card can fail to say no. */
export function rejectOrAbort(context: IncidentContext, { by, reason }: InputOf<"stop">): InputResult {
  const { incident } = context;
  const sequence = liveSequence(incident);
  if (sequence && canStop(sequence))
    return [stopSequence(context, sequence, { cause: "aborted", reason, by })];
  if (sequence && !sequence.stopped)
    return refuse(
      "too_late",
      burnsOf(sequence.proposal)
        ? "Too late: no stop can reach the vehicle before the burn ends."
        : "Too late: the last step has left, and cannot be taken back.",
    );
  if (incident.declined) {
    return refuse(
      "already",
      "This has already been turned down",
      incident.declined.by ? [incident.declined.by] : [],
    );
  }
  if (incident.offer?.status === "authorised" && !incident.sequence?.stopped)
    return refuse("too_late", "Too late: this has already been carried out.");
  const mayComeBack = incident.closedAt === undefined && (sequence || awaitsPlanning(incident));
  if (openOffer(incident)?.proposal.plan || mayComeBack) return [{ type: "Rejected", by, reason }];
  return refuse("too_late", "There is nothing left to stop: no action is proposed or under way.");
}

/** A person's word closes an incident. One that is still watched is only set aside, and comes back if it grows worse. */
export function resolveIncident(context: IncidentContext, { by, note }: InputOf<"resolve">): InputResult {
  const { incident } = context;
  if (incident.closedAt !== undefined) return refuse("already", "This is already closed.");
  if (liveSequence(incident))
    return refuse("not_allowed", "An action is authorised or still armed. Abort it first.");
  if (incident.declined?.resolved) return refuse("already", "This is already resolved.");
  if (kindOf(context.kinds, incident).staysWatched?.(incident))
    return [...draftNonconformance(context), { type: "Resolved", by, reason: note }];
  return [{ type: "Closed", by, note }];
}

/** Silence is not consent. */
export const expireOffer: Timer = ({ incident }) => {
  const plan = openOffer(incident)?.proposal.plan;
  return plan && due(plan.decideBy, { type: "Expired" });
};

const outline = ({ action, checks }: Verdict): string =>
  [action, ...checks.map(({ status }) => status)].join();

/** Keeps the card's verdict true as the vehicle's other incidents, the fleet and the time change. */
export const rejudgeOffer: Timer = (context) => {
  const offer = openOffer(context.incident);
  if (!offer || awaitsPlanning(context.incident)) return undefined;
  const verdict = judgeInContext(context, offer.proposal);
  // What goes on approval meets every blackout and slot before its deadline. A tap then is refused, but the offer stands.
  const blocked =
    refusingChecks(verdict.checks)
      .map(({ rule }) => rule)
      .join() === "R6";
  if (blocked && offer.proposal.remedy?.asap && offer.verdict.tier === "gated") return undefined;
  const changed = outline(verdict) !== outline(offer.verdict);
  return changed ? due(context.now, makeOffer(context, offer.proposal)) : undefined;
};

export const authoriseAuto: Timer = (context) => {
  const offer = openOffer(context.incident);
  if (offer?.verdict.tier !== "auto" || !offer.proposal.plan || awaitsPlanning(context.incident))
    return undefined;
  return due(context.now, {
    ...authorised(context, offer, offer.proposal.plan),
    page: onCallNow(context.fleet, context.now),
  });
};
