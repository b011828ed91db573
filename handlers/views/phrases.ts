import {
  type Burn,
  burnEnd,
  type Manoeuvre,
  manoeuvreSpan,
  netDeltaVMps,
  totalDeltaVMps,
} from "../../physics/avoidance/burn.ts";
import { attitudeOf } from "../../physics/avoidance/drag.ts";
import type { BurnOption } from "../../physics/avoidance/planner.ts";
import { magnitude } from "../../physics/orbit/vector.ts";
import type { Level } from "../../physics/probability/risk.ts";
import type { Instant } from "../../physics/time.ts";
import { webSaysItMoves } from "../../policy/advice/advice.ts";
import { type Alert, type Anomaly, faultOf } from "../../policy/anomaly/fault.ts";
import { citeCheck, type RuleCheck, refusingChecks, type Verdict } from "../../policy/authority/judge.ts";
import type { Proposal } from "../../policy/authority/proposal.ts";
import {
  approachOf,
  governingAssessment,
  mayMove,
  type OperatorReply,
} from "../../policy/conjunction/approach.ts";
import type { CdmAssessment } from "../../policy/conjunction/assessment.ts";
import {
  formatDistance,
  formatProbability,
  formatSpan,
  formatSpeed,
  formatUtc,
} from "../../policy/figures.ts";
import type { Incident } from "../../policy/incident/incident.ts";
import { capitalise } from "./text.ts";

// Phrases that the card, the thread and the forms share.

export const LEVEL_ICON: Record<Level, string> = { red: "🔴", yellow: "🟡", green: "🟢", unknown: "❓" };

export const KIND_NAME: Record<BurnOption["kind"], string> = {
  planned: "Planned lead",
  min_dv: "Least delta-v",
  out_of_plane: "Out of plane",
  latest: "Latest",
  drag: "Drag",
  own: "Entered by hand",
};

export const OPERATOR_REPLY: Record<OperatorReply, string> = {
  we_move: "Agreed with the other operator: we move",
  they_move: "Agreed with the other operator: they move. Our burn stays on offer until it is rejected",
  no_reply: "No reply from the other operator was recorded by the commit point",
};

/** Each axis that takes over a quarter of the burn, largest first. */
function direction({ deltaVMps }: Pick<Burn, "deltaVMps">): string {
  const { r, t, n } = deltaVMps;
  const axes = [
    { mps: Math.abs(t), name: t > 0 ? "prograde" : "retrograde" },
    { mps: Math.abs(n), name: n > 0 ? "normal" : "anti-normal" },
    { mps: Math.abs(r), name: r > 0 ? "radial out" : "radial in" },
  ]
    .sort((a, b) => b.mps - a.mps)
    .filter(({ mps }, index) => index === 0 || mps > magnitude(deltaVMps) / 4)
    .map(({ name }) => name);
  return new Intl.ListFormat("en-GB").format(axes);
}

/** To the nearest minute. `duration` rounds down to the hour, which suits time left but understates a burn. */
function burnLength({ durationS }: Burn): string {
  const totalMin = Math.round(durationS / 60);
  if (totalMin < 120) return `${totalMin} min`;
  return `${Math.floor(totalMin / 60)} h${totalMin % 60 > 0 ? ` ${totalMin % 60} min` : ""}`;
}

/** "0.16 m/s prograde at 04:15 UTC", with its length when that is more than a moment. */
export function burnPhrase(burn: Burn, now?: Instant): string {
  if (burn.isDrag)
    return `${attitudeOf(burn)} drag for ${burnLength(burn)}, from ${formatSpan({ from: burn.startAt, to: burnEnd(burn) }, now)}`;
  const length = burn.durationS >= 60 ? ` for ${burnLength(burn)}` : "";
  return `${formatSpeed(magnitude(burn.deltaVMps))} ${direction(burn)} at ${formatUtc(burn.startAt, now)}${length}`;
}

/** One burn in full, or "0.22 m/s prograde in 3 burns of 20 min, from 04:15 UTC to 07:45 UTC". */
export function manoeuvrePhrase(burns: Manoeuvre, now?: Instant): string {
  if (burns.length === 1) return burnPhrase(burns[0], now);
  const longest = burns.reduce((a, b) => (b.durationS > a.durationS ? b : a));
  const upTo = burns.every((burn) => burnLength(burn) === burnLength(longest)) ? "" : "up to ";
  const length = longest.durationS >= 60 ? ` of ${upTo}${burnLength(longest)}` : "";
  const { from, to } = manoeuvreSpan(burns);
  const size = `${formatSpeed(totalDeltaVMps(burns))} ${direction({ deltaVMps: netDeltaVMps(burns) })}`;
  return `${size} in ${burns.length} burns${length}, from ${formatSpan({ from, to }, now)}`;
}

/** As an order: "burn 0.16 m/s prograde at 04:15 UTC", or "fly high drag for 6 h, …". */
export const orderPhrase = (burns: Manoeuvre, now?: Instant): string =>
  `${burns[0].isDrag ? "fly" : "burn"} ${manoeuvrePhrase(burns, now)}`;

/** The noun for a manoeuvre in a headline or a label. */
export const manoeuvreNoun = (burns: Burn[] | undefined): string =>
  burns?.[0]?.isDrag ? "drag spell" : "burn";

/** "a 0.16 m/s burn", "0.22 m/s in 3 burns" or "6 h of high drag". */
export function sizePhrase(burns: Manoeuvre): string {
  const [first] = burns;
  if (first.isDrag) return `${burnLength(first)} of ${attitudeOf(first)} drag`;
  const size = formatSpeed(totalDeltaVMps(burns));
  return burns.length > 1 ? `${size} in ${burns.length} burns` : `a ${size} burn`;
}

/** "Latest: a 1 m/s burn" */
export const optionPhrase = ({ kind, burns }: BurnOption): string =>
  `${KIND_NAME[kind]}: ${sizePhrase(burns)}`;

/** Why a warning's Pc cannot be taken at its word. */
export const caveatOf = ({ risk }: CdmAssessment): string | undefined =>
  risk.assumed ? "assumed" : risk.doubt && "in doubt";

export function pcPhrase(pc: number, from?: CdmAssessment): string {
  const caveat = from && caveatOf(from);
  return `Pc ${formatProbability(pc)}${caveat ? ` (${caveat})` : ""}`;
}

/** More than a factor of two apart, and not both negligible. */
export const pcsDiffer = (a: number, b: number): boolean =>
  Math.max(a, b) > Math.max(1e-10, 2 * Math.min(a, b));

export const riskPhrase = ({ missM, pc }: { missM: number; pc: number }, from?: CdmAssessment): string =>
  `miss ${formatDistance(missM)}, ${pcPhrase(pc, from)}`;

export function otherPhrase({ other: { name, id } }: CdmAssessment): string {
  return name.includes(String(id)) ? name : `${name} (${id})`;
}

export const CHECK_THE_VEHICLE =
  "The risk was never shown to have cleared, so check that the vehicle is well.";

/** An approach that is over, and was red or unknown to the end with no burn to help it. */
export function passedUnmitigated(incident: Incident): boolean {
  const { closedAt } = incident;
  const approach = approachOf(incident);
  const level = governingAssessment(incident)?.level;
  const helped = approach?.flown || approach?.planning?.cover || approach?.predatesBurn;
  return closedAt !== undefined && !helped && (level === "red" || level === "unknown");
}

/** What an incident is about, in a few words. */
export function topicOf(incident: Incident): string {
  const warning = governingAssessment(incident);
  const fault = faultOf(incident);
  if (warning) return otherPhrase(warning);
  if (incident.kind === "planned_burn") return incident.plannedBurn.request?.name ?? "";
  return fault?.finding?.title ?? leadingAlert(fault)?.summary.slice(0, 200) ?? fault?.runbook?.title ?? "";
}

/** The alert that a fault's card and pages are about. */
export const leadingAlert = (fault: Anomaly | undefined): Alert | undefined =>
  fault?.renewed?.alert ?? fault?.alerts[0];

/** What a proposal would do, to follow "approve". */
export function actionPhrase({ option, burns, remedy, action }: Proposal): string {
  if (burns) return `a planned burn of ${formatSpeed(totalDeltaVMps(burns))}`;
  return option ? sizePhrase(option.burns) : (remedy?.summary ?? action.replaceAll("_", " "));
}

/** What a headline is about. A burn's figures are on the card below it. */
export const headlinePhrase = (proposal: Proposal): string =>
  proposal.option
    ? manoeuvreNoun(proposal.option.burns)
    : proposal.burns
      ? "planned burn"
      : actionPhrase(proposal);

/** An exact burn and what it achieves, or any other action. */
export function proposalPhrase(proposal: Proposal, incident: Incident, now: Instant): string {
  const { option, burns } = proposal;
  if (burns) return orderPhrase(burns, now);
  return option
    ? `${orderPhrase(option.burns, now)}, giving ${riskPhrase(option.outcome, governingAssessment(incident))}`
    : actionPhrase(proposal);
}

/** What somebody must know who approves from a notification alone, without reading the card. */
export function approvalCaveats(incident: Incident, { option }: Proposal): string[] {
  const other = governingAssessment(incident)?.other;
  const reply = approachOf(incident)?.operatorReply;
  const unsettled = reply !== "they_move" && reply !== "we_move";
  const moves = !!other && (mayMove(other) || !!webSaysItMoves(incident));
  return [
    option?.reachesTarget === false && "It falls short of the target",
    reply === "they_move" && "It was agreed that the other operator moves",
    unsettled && moves && "The other object may manoeuvre too",
  ].filter((one) => one !== false);
}

/** Burns as flown, with what was commanded if the two read differently. */
export function flownPhrase(flown: Manoeuvre, commanded: Burn[], now?: Instant): string {
  if (flown[0].isDrag) return manoeuvrePhrase(flown, now);
  const [asFlown, asCommanded] = [flown, commanded].map((burns) => formatSpeed(totalDeltaVMps(burns)));
  const differs = commanded.length > 0 && asFlown !== asCommanded;
  return `${manoeuvrePhrase(flown, now)}${differs ? ` (${asCommanded} was commanded)` : ""}`;
}

export const uncheckedIn = ({ checks }: Verdict): RuleCheck[] =>
  checks.filter(({ status }) => status === "not_checked");

/** The first reason why a person must decide. */
export function gatingCheck({ checks }: Verdict): RuleCheck | undefined {
  const failed = checks.filter(({ status }) => status === "failed");
  return failed.find(({ rule }) => rule.startsWith("A")) ?? failed[0];
}

function gatePhrase(verdict: Verdict): string {
  const why = gatingCheck(verdict);
  const safety = uncheckedIn(verdict).length > 0 ? "" : " All safety checks passed.";
  return `Gated${why ? `: ${citeCheck(why)}` : ""}.${safety}`;
}

/** Why a verdict has its tier, in a sentence or two. */
export function tierPhrase(verdict: Verdict): string {
  const { tier, checks } = verdict;
  if (tier === "auto")
    return `Auto: ${checks.filter(({ rule }) => rule === "A4").map(citeCheck)}. Every check passed.`;
  if (tier === "gated")
    return [
      gatePhrase(verdict),
      ...uncheckedIn(verdict).map((check) => `${capitalise(citeCheck(check))}.`),
    ].join(" ");
  const byReason = new Map(refusingChecks(checks).map((check) => [check.reason, check]));
  return `Refused: ${[...byReason.values()].map(citeCheck).join("; ")}.`;
}
