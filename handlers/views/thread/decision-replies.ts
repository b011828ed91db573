import type { KnownBlock } from "@slack/types";
import { MINUTE } from "../../../physics/time.ts";
import { type RuleCheck, refusingChecks, type Verdict } from "../../../policy/authority/judge.ts";
import { burnsOf } from "../../../policy/authority/proposal.ts";
import { approachOf, governingAssessment } from "../../../policy/conjunction/approach.ts";
import { restOf } from "../../../policy/conjunction/under-way.ts";
import { formatDuration, formatUtc } from "../../../policy/figures.ts";
import type { EventOf } from "../../../policy/incident/events.ts";
import type { Incident, Offer } from "../../../policy/incident/incident.ts";
import { pagesTo } from "../../../policy/paging/page-limit.ts";
import { isSpell } from "../card/manoeuvre-facts.ts";
import { questionNeed } from "../card/procedure.ts";
import {
  actionPhrase,
  approvalCaveats,
  orderPhrase,
  otherPhrase,
  pcPhrase,
  proposalPhrase,
  riskPhrase,
  tierPhrase,
  topicOf,
} from "../phrases.ts";
import { capitalise, footnote, people } from "../text.ts";
import { by, byOrOverHttp, type ReplyTable, say, type ThreadReply, type Transition } from "./reply.ts";
import { describeMethod, listManoeuvreDetails } from "./small-print.ts";

/** A failed rule is marked by what it does to the proposal, since only the first kind is a fault in it. */
function markOf({ rule, status }: RuleCheck): string {
  if (status === "not_checked") return "Not checked";
  if (rule.startsWith("R")) return "Refused by";
  return rule.startsWith("S") ? "Caution" : "Gated by";
}

/** What did not pass comes first. What did is spelt out once in a thread, a line for each reason. */
function checkList({ tier, checks }: Verdict, inFull: boolean): KnownBlock {
  // The rules on acting alone say nothing about a proposal that nobody can approve.
  const relevant = checks.filter(({ rule }) => tier !== "refused" || !rule.startsWith("A"));
  const passed = relevant.filter(({ status }) => status === "passed");
  const rulesOf = (some: RuleCheck[]) => some.map(({ rule }) => rule).join(", ");
  const spelt = [...new Set(passed.map(({ reason }) => reason))].map(
    (reason) => `✓ ${rulesOf(passed.filter((check) => check.reason === reason))}: ${reason}`,
  );
  const unmet = relevant
    .filter(({ status }) => status !== "passed")
    .map((check) => `${markOf(check)} ${check.rule}: ${check.reason}`);
  return footnote([...unmet, ...(inFull ? spelt : [`✓ ${rulesOf(passed)}`])].join("\n"));
}

const statuses = (verdict: Verdict | undefined): string | undefined =>
  verdict?.checks.map(({ status }) => status).join();

function judged({ event, before }: Transition<EventOf<"Judged">>): ThreadReply | undefined {
  const { proposal, verdict, at } = event;
  const { plan } = proposal;
  const same = before.offer?.number === event.number;
  if ((!plan && verdict.tier !== "refused") || (same && before.offer?.verdict.tier === verdict.tier))
    return undefined;
  const changed = statuses(before.offer?.verdict) !== statuses(verdict);
  const warning = governingAssessment(before);
  const details = [
    ...(proposal.option && verdict.tier !== "refused"
      ? listManoeuvreDetails(proposal.option, event.ruleInputs.vehicle, at)
      : []),
    ...(warning && changed ? [describeMethod(warning)] : []),
  ];
  const blocks = [
    ...(changed ? [checkList(verdict, !!plan && !before.offer?.proposal.plan)] : []),
    ...(details.length > 0 ? [footnote(details.join("\n"))] : []),
  ];
  if (!plan || verdict.tier === "refused") return { parts: [tierPhrase(verdict)], blocks };
  const what = proposalPhrase(proposal, before, at);
  const due = verdict.tier === "gated" ? ` Decide by ${formatUtc(plan.decideBy, at)}.` : "";
  return {
    parts: [event.by ? "Chosen" : "Proposed", ...by(event.by), `: ${what}.${due} Tier: ${verdict.tier}.`],
    blocks,
  };
}

/** What a page is about. It may be all that its reader sees, and a vehicle may have several incidents. */
function about(incident: Incident): string {
  const warning = governingAssessment(incident);
  if (!warning) return `${capitalise(topicOf(incident))}.`;
  const approach = approachOf(incident);
  const predicted = approach?.predatesBurn ? approach.flown?.predicted : undefined;
  const known = predicted
    ? `${pcPhrase(predicted.pc, warning)} after what has flown`
    : pcPhrase(warning.risk.pc, warning);
  const pc = warning.level === "unknown" ? "Pc unknown" : known;
  return `${pc}, ${otherPhrase(warning)}.`;
}

function whyNoAction(incident: Incident, { proposal, verdict }: Offer): string {
  const refusal = refusingChecks(verdict.checks).at(-1)?.reason ?? proposal.obstacle;
  if (refusal) return refusal;
  const warning = governingAssessment(incident);
  if (warning) return warning.level === "unknown" ? "the risk is unknown" : "it has no burn for this vehicle";
  if (incident.sequence)
    return incident.sequence.stopped ? "its action was stopped" : "its action has already run";
  return incident.turnedDown ? "its action was turned down or left to expire" : "it has no action for this";
}

function wanted(
  offer: Offer,
  { escalation, at, isLastChance }: EventOf<"Escalated">,
  incident: Incident,
): string {
  const { proposal, verdict } = offer;
  const when = `${formatUtc(escalation.dueAt, at)} (${formatDuration(escalation.dueAt - at)})`;
  const soon = escalation.dueAt > at ? ` before ${when}` : " now";
  const question = incident.sequence && questionNeed(incident.sequence);
  if (question) return `${question}. Answer by ${when}, or the procedure stops`;
  if (proposal.burns && verdict.tier === "refused")
    return "this planned burn is refused, so correct or withdraw it";
  if (!proposal.plan || verdict.tier !== "gated")
    return `Gonogo cannot act, so a person must take this over${approachOf(incident) ? soon : ""}: ${whyNoAction(incident, offer)}`;
  const ask = [
    `approve or reject ${actionPhrase(proposal)} by ${when}`,
    ...approvalCaveats(incident, proposal),
    ...(isLastChance && incident.expiries > 0 ? ["No later burn will do as well"] : []),
  ].join(". ");
  const early = escalation.stage === "notice" && !proposal.burns && at < proposal.plan.commitAt;
  return early ? `watching until ${formatUtc(proposal.plan.commitAt, at)}. If it stays so, ${ask}` : ask;
}

/** What is new since the page before this one. The first page has no such news. */
function whatChanged({ event, before }: Transition<EventOf<"Escalated">>): string {
  const { escalation, because, page = [] } = event;
  const last = before.escalation?.wasSilent ? undefined : before.escalation;
  const news = [
    before.expiries > 0 && !before.sequence && "the last offer expired",
    because ?? (last && escalation.stage !== "due" && "nobody has answered"),
  ].filter((one) => typeof one === "string");
  if (news.length > 0) return news.join(", and ");
  if (!last) return page.some((id) => pagesTo(before, id) > 0) ? "nobody has answered" : "";
  return escalation.dueAt > last.dueAt + MINUTE ? "the deadline has moved later" : "it can wait no longer";
}

function escalated(turn: Transition<EventOf<"Escalated">>): ThreadReply | undefined {
  const { event, before, after } = turn;
  if (!before.announced || !after.offer || !event.page) return undefined;
  const why = whatChanged(turn);
  const ask = wanted(after.offer, event, after);
  return say(`${why ? `${why}. ${capitalise(ask)}` : ask}. ${about(after)}`);
}

function upheld({ event, before, after }: Transition<EventOf<"Upheld">>): ThreadReply | undefined {
  const warning = governingAssessment(after);
  const [was, now] = [before.sequence?.proposal.option?.outcome, event.option.outcome].map(
    (outcome) => outcome && riskPhrase(outcome, warning),
  );
  const rest = restOf(after);
  if (rest?.fallsShort) return undefined;
  if (rest && !isSpell(rest))
    return was === now ? undefined : say(`The approval stands: the remaining burns now give ${now}.`);
  const cleared = warning?.notable ? "" : " The risk has cleared without it, so you may abort.";
  return was === now ? undefined : say(`The approval stands: the same burn now gives ${now}.${cleared}`);
}

export const DECISION_REPLIES = {
  Judged: judged,
  Escalated: escalated,
  Approved: ({ event, after }) =>
    event.page && after.offer?.proposal.plan
      ? say(
          `${actionPhrase(after.offer.proposal)} is approved`,
          ...by(event.by),
          `, and needs a second approver by ${formatUtc(after.offer.proposal.plan.decideBy, event.at)}. ${about(after)}`,
        )
      : undefined,
  Authorised: ({ event, after: { sequence, offer } }) => {
    if (!sequence || !offer) return undefined;
    const burns = burnsOf(sequence.proposal);
    const what = burns ? orderPhrase(burns, event.at) : actionPhrase(sequence.proposal);
    const who = sequence.approvedBy.length > 0 ? people(sequence.approvedBy) : ["standing authority"];
    const why = sequence.approvedBy.length > 0 ? "" : ` ${tierPhrase(offer.verdict)}`;
    return say(
      { bold: "Authorised" },
      " by ",
      ...who,
      ` at ${formatUtc(event.at, event.at)}: ${what}.${why}`,
    );
  },
  Rejected: ({ event }) => say({ bold: "Rejected" }, ...byOrOverHttp(event.by), `: ${event.reason}`),
  Resolved: ({ event }) => say({ bold: "Resolved" }, ...byOrOverHttp(event.by), `: ${event.reason}`),
  Expired: ({ event, before: { offer } }) =>
    offer?.proposal.plan &&
    say(
      { bold: "Expired" },
      `: ${actionPhrase(offer.proposal)} was not approved by ${formatUtc(offer.proposal.plan.decideBy, event.at)}. Nothing was sent.`,
    ),
  Upheld: upheld,
  LastCallMade: ({ event, after }) =>
    say(
      `last call, as no burn is planned. ${about(after)} The last burn on offer must be chosen under Other options and approved by ${formatUtc(event.decideBy, event.at)}. Any later one would do less.`,
    ),
  HandedOver: ({ event, after }) =>
    event.page
      ? say(`you are now on call, and this is waiting for you. ${about(after)}`)
      : say("Handed over at the shift change."),
  Acknowledged: ({ event }) =>
    say({ user: event.by }, ` is on it. Nobody else is paged before ${formatUtc(event.until, event.at)}.`),
} satisfies Partial<ReplyTable>;
