import {
  decisionFacts,
  describeSilence,
  listOpenOptionIds,
  optionFacts,
  proposalFact,
} from "../../agent/facts/decision.ts";
import { actionFact, type FactContext, type FactualAnswer, keepPresent } from "../../agent/facts/fact.ts";
import { incidentFacts } from "../../agent/facts/incident.ts";
import { readClockTime, readDurationMs } from "../../agent/questions/times.ts";
import type { ToolContext } from "../../agent/tools/tool.ts";
import { imagineBurnAt } from "../../agent/tools/what-if.ts";
import { DAY, HOUR, type Instant, MINUTE } from "../../physics/time.ts";
import type { Fact } from "../../policy/advice/advice.ts";
import { faultOf } from "../../policy/anomaly/fault.ts";
import { approachOf, governingAssessment } from "../../policy/conjunction/approach.ts";
import { formatDuration, formatUtc } from "../../policy/figures.ts";
import { type IncidentContext, kindOf } from "../../policy/incident/context.ts";
import { awaitsPlanning, liveSequence, openOffer } from "../../policy/incident/incident.ts";
import { judgeInContext } from "../../policy/incident/offers.ts";
import { abortBy, activeCommands, canStop, openVisit } from "../../policy/procedure/sequence.ts";
import { onCallNow } from "../../policy/rota/cover.ts";
import { occurrences } from "../../policy/rota/rota.ts";
import { describeStatus } from "../views/card/status.ts";
import { nextSendAt, stepName, stepNeed } from "../views/card/step.ts";
import {
  actionPhrase,
  CHECK_THE_VEHICLE,
  otherPhrase,
  passedUnmitigated,
  riskPhrase,
  topicOf,
} from "../views/phrases.ts";
import { capitalise } from "../views/text.ts";

// Answers about a decision that is still to be made, or no longer is.

/** The incident's facts whose ids match, in their usual order. */
export const pickFacts = (source: FactContext, ids: RegExp): Fact[] =>
  incidentFacts(source).filter(({ id }) => ids.test(id));

export const stateFact = (context: IncidentContext): Fact =>
  actionFact("state", "State", describeStatus(context).headline);

const withTimeLeft = (at: Instant, now: Instant): string =>
  `${formatUtc(at, now)}, ${at > now ? `in ${formatDuration(at - now)}` : "which has passed"}`;

function answerForClosed({ incident, now }: IncidentContext, start: string): FactualAnswer | undefined {
  if (incident.closedAt === undefined || liveSequence(incident)) return undefined;
  const caution = passedUnmitigated(incident) ? ` ${CHECK_THE_VEHICLE}` : "";
  return {
    lead: `${start}: this incident closed at ${formatUtc(incident.closedAt, now)}.${caution}`,
    facts: [],
  };
}

/** What a person has to do, as an order, and by when. Without a time it is needed at once. */
interface Duty {
  task: string;
  by?: Instant;
}

function findDuty({ incident, kinds, now }: IncidentContext): Duty | undefined {
  const sequence = liveSequence(incident);
  if (sequence) {
    const visit = openVisit(sequence);
    if (visit?.asked) return { task: "answer the question on the card", by: visit.until };
    if (sequence.stopped) return { task: "see that the stopped action is disarmed" };
    const active = activeCommands(sequence);
    const byHand = active.find(
      ({ status }) => status === "offered" || (sequence.manual && status === "waiting"),
    );
    if (byHand) return { task: `send ${stepName(byHand)} by hand`, by: byHand.notAfter };
    const need = active.map((command) => stepNeed(command, sequence)).find(Boolean);
    return need ? { task: `look at the card (${need})` } : undefined;
  }
  const offer = openOffer(incident);
  if (!offer) return undefined;
  const { plan } = offer.proposal;
  if (plan && offer.verdict.tier !== "refused") return { task: "decide", by: plan.decideBy };
  const urgency = kindOf(kinds, incident).urgency(incident, offer);
  if (!urgency || urgency.seemsOver) return undefined;
  const by = Math.min(urgency.endsAt, urgency.takeOverBy ?? urgency.endsAt);
  return { task: "take this over", by: by > now ? by : undefined };
}

const describeDuty = ({ task, by }: Duty, now: Instant): string =>
  `${task} ${by === undefined ? "now" : `by ${withTimeLeft(by, now)}`}`;

function abortFact({ incident, now }: IncidentContext): Fact | undefined {
  const sequence = liveSequence(incident);
  if (!sequence || sequence.stopped) return undefined;
  if (!canStop(sequence)) return actionFact("abort", "Can be aborted", "no longer");
  const [until, next] = [abortBy(sequence), nextSendAt(sequence, now)];
  const leaves = next && next > now ? `; the next command leaves at ${formatUtc(next, now)}` : "";
  return actionFact("abort", "Can be aborted", until ? `until ${formatUtc(until, now)}` : `yes${leaves}`);
}

/** The burn that can be approved last, if that is later than the card's. */
function lastChanceFact(source: FactContext, after: Instant = source.context.now): Fact | undefined {
  const { incident, now } = source.context;
  const [last] = (approachOf(incident)?.planning?.proposals ?? [])
    .filter((proposal) => judgeInContext(source.context, proposal).tier !== "refused")
    .flatMap(({ option, plan }) => (option && plan ? [{ kind: option.kind, by: plan.decideBy }] : []))
    .filter(({ by }) => by > after)
    .sort((a, b) => b.by - a.by);
  const value =
    last && `“${source.nameOption(last.kind)}”, under Other options, until ${formatUtc(last.by, now)}`;
  return value ? actionFact("last_chance", "Last burn on offer", value) : undefined;
}

const REPLANNING = "the options are being worked out. Ask again when the card has them";

export function answerDeadline(source: FactContext): FactualAnswer {
  const { context } = source;
  const { incident, now } = context;
  const closed = answerForClosed(context, "There is none");
  if (closed) return closed;
  if (awaitsPlanning(incident)) return { lead: `It is not known yet: ${REPLANNING}.`, facts: [] };
  const duty = findDuty(context);
  if (!duty) {
    const lastChance = !liveSequence(incident) && lastChanceFact(source);
    return {
      lead: `No decision is due: ${describeStatus(context).headline}.`,
      facts: keepPresent([abortFact(context), lastChance, ...pickFacts(source, /^tca$/)]),
    };
  }
  const commitAt = openOffer(incident)?.proposal.plan?.commitAt ?? now;
  return {
    lead: `${capitalise(describeDuty(duty, now))}.`,
    facts: keepPresent([
      commitAt > now && actionFact("commit", "No decision is needed before", formatUtc(commitAt, now)),
      duty.task === "decide" && lastChanceFact(source, duty.by),
      ...pickFacts(source, /^(?:tca|preheat|silence)$/),
    ]),
  };
}

/** When the next working day of whoever is on call begins. */
function findMorning({ fleet, now }: IncidentContext): Instant {
  const onCall = onCallNow(fleet, now);
  const starts = fleet.people
    .filter(({ id }) => onCall.includes(id))
    .flatMap(({ atWork, timeZone }) => occurrences(atWork, timeZone, { from: now, to: now + 8 * DAY }))
    .flatMap(({ from }) => (from > now ? from : []));
  return Math.min(now + 8 * DAY, ...starts);
}

/** Such a remedy's deadline says how long it is on offer, and not how long the fault can be left. */
function isUrgentRemedy({ incident, kinds }: IncidentContext): boolean {
  const offer = openOffer(incident);
  return !!offer?.proposal.remedy?.asap && !kindOf(kinds, incident).urgency(incident, offer)?.waits;
}

export function answerCanItWait(source: FactContext, words: string): FactualAnswer {
  const { context } = source;
  const { incident, fleet, vehicle, now } = context;
  const closed = answerForClosed(context, "Nothing is waiting");
  if (closed) return closed;
  if (awaitsPlanning(incident)) return { lead: `Do not count on it: ${REPLANNING}.`, facts: [] };

  const forMs = readDurationMs(words, vehicle?.orbitMin);
  const asked = readClockTime(words, now) ?? (forMs && now + forMs);
  const until = asked || findMorning(context);
  const when = `${formatUtc(until, now)}${asked ? "" : ", when the next working day starts"}`;
  const duty = findDuty(context);
  if (duty) {
    // Whoever comes to it then needs time to read it.
    const canWait = duty.by !== undefined && until + fleet.paging.answerMin * MINUTE <= duty.by;
    const verdict = !canWait
      ? "No, it cannot"
      : isUrgentRemedy(context)
        ? "The fault is urgent, so it should not"
        : "Yes, it can";
    return {
      lead: `${verdict} wait until ${when}. Somebody must ${describeDuty(duty, now)}.`,
      facts: keepPresent([
        !canWait && duty.task === "decide" && lastChanceFact(source, duty.by),
        ...pickFacts(source, /^(?:tca|evidence|blind|silence)$/),
      ]),
    };
  }
  const { headline } = describeStatus(context);
  if (liveSequence(incident))
    return {
      lead: `It needs nothing from you, but it will not wait: ${headline}.`,
      facts: keepPresent([proposalFact(source), abortFact(context)]),
    };
  const level = governingAssessment(incident)?.level;
  const isUnsettled = incident.declined || level === "red" || level === "unknown";
  return {
    lead: `${isUnsettled ? "Nobody is being asked for anything" : "Yes, as things stand"}: ${headline}.`,
    facts: keepPresent([
      ...pickFacts(source, /^(?:tca|pc|after_burn|finding|blind)$/),
      lastChanceFact(source),
    ]),
  };
}

/** What goes on if no command is sent. */
function describeConsequence({ incident, now }: IncidentContext): string | undefined {
  const assessment = governingAssessment(incident);
  const approach = approachOf(incident);
  if (assessment && !approach?.predatesBurn && !approach?.planning?.cover)
    return `${otherPhrase(assessment)} passes at ${formatUtc(assessment.tca, now)} with ${riskPhrase(assessment.risk, assessment)} (${assessment.level})`;
  const fault = faultOf(incident);
  const isOver = fault?.clearSince !== undefined || fault?.quietSince !== undefined;
  return fault && !isOver && !incident.sequence
    ? `the fault is left as it is: ${topicOf(incident)}`
    : undefined;
}

export function answerDoingNothing(source: FactContext): FactualAnswer {
  const { context } = source;
  const { incident } = context;
  const closed = answerForClosed(context, "Nothing more happens");
  if (closed) return closed;
  const silence = capitalise(describeSilence(context) ?? "");
  if (liveSequence(incident))
    return {
      lead: `${silence}.`,
      facts: keepPresent([stateFact(context), proposalFact(source), abortFact(context)]),
    };
  const consequence = describeConsequence(context);
  return {
    lead: consequence
      ? `${silence}, and ${consequence}.`
      : `Nothing ${incident.sequence ? "more " : ""}is sent: ${describeStatus(context).headline}.`,
    facts: pickFacts(
      source,
      consequence ? /^(?:evidence|analysis|blind|deadline)$/ : /^(?:after_burn|blind)$/,
    ),
  };
}

export function answerOptions(source: FactContext): FactualAnswer {
  const { context } = source;
  const { incident, now } = context;
  const closed = answerForClosed(context, "There are none");
  if (closed) return closed;
  if (awaitsPlanning(incident)) return { lead: `${capitalise(REPLANNING)}.`, facts: [] };
  const sequence = liveSequence(incident);
  const { headline } = describeStatus(context);
  if (sequence) {
    const choice = canStop(sequence) ? "Let it go ahead, or abort it" : "It can no longer be aborted";
    return {
      lead: `${choice}: ${headline}.`,
      facts: keepPresent([proposalFact(source), abortFact(context)]),
    };
  }
  const offer = openOffer(incident);
  const others = optionFacts(source).filter(({ id }) => id !== "delta_v");
  if (!offer?.proposal.plan || offer.verdict.tier === "refused")
    return {
      lead: `Nothing is up for approval: ${headline}.`,
      facts: [
        ...(offer?.verdict.tier === "refused" && others.length === 0 ? pickFacts(source, /^tier$/) : []),
        ...others,
      ],
    };
  const choices = listOpenOptionIds(context).length;
  const { proposal } = offer;
  return {
    lead:
      choices > 1
        ? `${choices} manoeuvres can be approved, or you can reject them all.`
        : `Approve ${actionPhrase(proposal)} by ${formatUtc(offer.proposal.plan.decideBy, now)}, or reject it.`,
    facts: keepPresent([
      proposal.option && proposalFact(source),
      ...others,
      ...decisionFacts(context).filter(({ id }) => id === "silence"),
    ]),
  };
}

/** Runs the real planner and the policy for the time that was asked about, an hour later unless the words say. */
export async function answerBurnMoved(source: ToolContext, words: string): Promise<FactualAnswer> {
  const { context } = source;
  const { incident, vehicle, now } = context;
  const closed = answerForClosed(context, "There is no burn to move");
  if (closed) return closed;
  if (incident.kind === "planned_burn")
    return {
      lead: "Gonogo does not move a planned burn. Send it again with its new time, and it is screened afresh.",
      facts: keepPresent([stateFact(context), proposalFact(source)]),
    };
  const sequence = liveSequence(incident);
  const offer = approachOf(incident)?.flown ? openOffer(incident) : incident.offer;
  const burn = (sequence ?? offer)?.proposal.option?.burns[0];
  if (!vehicle || !burn || !approachOf(incident)) {
    const duty = findDuty(context);
    return {
      lead: `There is no avoidance burn to move: ${describeStatus(context).headline}.`,
      facts: keepPresent([duty && actionFact("duty", "Somebody must", describeDuty(duty, now))]),
    };
  }
  if (sequence && burn.startAt <= now)
    return { lead: `It is too late to move: it began at ${formatUtc(burn.startAt, now)}.`, facts: [] };

  const shiftMs = readDurationMs(words, await source.orbitMin(vehicle)) ?? HOUR;
  const sign = /\b(?:earlier|sooner|forward)\b/.test(words) ? -1 : 1;
  const startAt = readClockTime(words, burn.startAt - DAY / 2) ?? burn.startAt + sign * shiftMs;
  const { action, tier } = await imagineBurnAt(source, vehicle, startAt);
  const shift = `${formatDuration(Math.abs(startAt - burn.startAt))} ${startAt < burn.startAt ? "earlier" : "later"}`;
  return {
    lead: `At ${formatUtc(startAt, now)}, ${shift}: ${action}.`,
    facts: keepPresent([
      tier && actionFact("tier", "Its tier would be", tier),
      proposalFact(source),
      ...(sequence
        ? []
        : pickFacts(source, /^option_latest$/).filter(({ id }) => id !== proposalFact(source)?.id)),
    ]),
  };
}
