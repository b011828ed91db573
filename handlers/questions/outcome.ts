import { describeVerdict } from "../../agent/facts/decision.ts";
import { actionFact, type FactContext, type FactualAnswer, keepPresent } from "../../agent/facts/fact.ts";
import type { Fact } from "../../policy/advice/advice.ts";
import { faultOf } from "../../policy/anomaly/fault.ts";
import { citeCheck, refusingChecks, type Verdict } from "../../policy/authority/judge.ts";
import { approachOf, governingAssessment } from "../../policy/conjunction/approach.ts";
import { formatUtc } from "../../policy/figures.ts";
import { isAdvice } from "../../policy/fleet/actions.ts";
import { nameOf } from "../../policy/fleet/fleet.ts";
import type { IncidentContext } from "../../policy/incident/context.ts";
import { type Incident, liveSequence, openOffer } from "../../policy/incident/incident.ts";
import { mayBeOnBoard, type Sequence, stepsOf } from "../../policy/procedure/sequence.ts";
import { describeStatus } from "../views/card/status.ts";
import { stepLine } from "../views/card/step.ts";
import {
  actionPhrase,
  CHECK_THE_VEHICLE,
  manoeuvrePhrase,
  passedUnmitigated,
  riskPhrase,
} from "../views/phrases.ts";
import { capitalise } from "../views/text.ts";
import type { Transition } from "../views/thread/reply.ts";
import { pickFacts, stateFact } from "./decision.ts";

// Answers about what was decided, and what came of it. People are named and not mentioned, so no answer wakes anybody.

const listPeople = ({ fleet }: IncidentContext, ids: string[]): string =>
  ids.map((id) => nameOf(fleet, id)).join(" and ");

const TIER_MEANS: Record<Verdict["tier"], string> = {
  auto: "Gonogo may act alone",
  gated: "it needs a person's go",
  refused: "nobody can approve it",
};

export function answerWhyThisTier(source: FactContext, turns: Transition[]): FactualAnswer {
  const { context } = source;
  const { incident } = context;
  // After an action the card may hold only advice, and the question is still about the action.
  const offer = [incident, ...turns.map(({ after }) => after).reverse()]
    .map((state) => state.offer)
    .find(
      (one) =>
        one && !isAdvice(one.proposal.action) && (one === incident.offer || one.status === "authorised"),
    );
  if (!offer) {
    const why = faultOf(incident) ? "Gonogo has no remedy to propose" : "Gonogo proposes no command";
    return {
      lead: `No tier applies, because ${why}: ${describeStatus(context).headline}.`,
      facts: pickFacts(source, /^(?:pc|thresholds|no_option|finding|unknown_vehicle)$/),
    };
  }
  const { verdict, proposal } = offer;
  const refusing = refusingChecks(verdict.checks);
  const unmet = refusing.length > 0 ? refusing : verdict.checks.filter(({ status }) => status !== "passed");
  const reasons =
    unmet.length > 0
      ? `${verdict.tier}, because ${unmet.map(citeCheck).join("; ")}`
      : describeVerdict(verdict);
  const grounds = verdict.tier === "auto" ? verdict.checks.filter(({ rule }) => /^A[123]/.test(rule)) : [];
  return {
    lead: `It ${offer === openOffer(incident) || liveSequence(incident) ? "is" : "was"} ${reasons}.`,
    facts: keepPresent([
      actionFact("tier", capitalise(verdict.tier), TIER_MEANS[verdict.tier]),
      actionFact("about", "The action", actionPhrase(proposal)),
      grounds.length > 0 && actionFact("grounds", "Also", grounds.map(citeCheck).join("; ")),
    ]),
  };
}

/** A yes or a no, as a sentence. */
function describeDecision(
  context: IncidentContext,
  { event, before, after }: Transition,
): string | undefined {
  const at = formatUtc(event.at, context.now);
  const who = (id: string | undefined) => (id ? listPeople(context, [id]) : "A caller of the HTTP API");
  const what = before.offer ? actionPhrase(before.offer.proposal) : "any action";
  if (event.type === "Authorised" && after.sequence) {
    const { approvedBy, proposal } = after.sequence;
    return approvedBy.length > 0
      ? `${listPeople(context, approvedBy)} approved ${actionPhrase(proposal)} at ${at}`
      : `Nobody: Gonogo authorised ${actionPhrase(proposal)} at ${at}, on standing authority`;
  }
  if (event.type === "Rejected") return `${who(event.by)} rejected ${what} at ${at}: “${event.reason}”`;
  if (event.type === "Stopped" && event.cause === "aborted") return `${who(event.by)} aborted it at ${at}`;
  return undefined;
}

export function answerWhoApproved({ context }: FactContext, turns: Transition[]): FactualAnswer {
  const offer = openOffer(context.incident);
  const pending = offer?.proposal.plan && offer.verdict.tier !== "refused" ? offer : undefined;
  const decisions = turns.flatMap((turn) => {
    const says = describeDecision(context, turn);
    return says ? [{ says, isYes: turn.event.type === "Authorised" }] : [];
  });
  const leading = pending ? undefined : decisions.findLast(({ isYes }) => isYes);
  const waiting =
    pending &&
    (pending.approvedBy.length > 0
      ? `${listPeople(context, pending.approvedBy)} has approved ${actionPhrase(pending.proposal)}, and it needs one more`
      : `Nobody has approved ${actionPhrase(pending.proposal)} yet`);
  const others = decisions.filter((one) => one !== leading).slice(-4);
  return {
    lead: `${waiting ?? leading?.says ?? "Nobody has approved anything"}.`,
    facts: [
      ...others.map(({ says }, index) =>
        actionFact(`decision_${index}`, "Decision", says.replace(/^Nobody: /, "")),
      ),
      stateFact(context),
    ],
  };
}

const MOST_STEPS = 8;

function stepFacts(context: IncidentContext, sequence: Sequence): Fact[] {
  const commands = sequence.ended ? sequence.commands.filter(mayBeOnBoard) : sequence.commands;
  return commands.slice(-MOST_STEPS).map((command) => {
    const [label = "", ...value] = stepLine(command, sequence, context.now).map((part) =>
      typeof part === "string" ? part : "user" in part ? listPeople(context, [part.user]) : part.bold,
    );
    return actionFact(command.id, label.replace(/: $/, ""), value.join(""));
  });
}

/** A prediction is never given as a measurement. */
function judgeBurn({ incident, fleet, now }: IncidentContext): string | undefined {
  const approach = approachOf(incident);
  const assessment = governingAssessment(incident);
  if (!approach?.flown || !assessment) return undefined;
  const { burns, predicted } = approach.flown;
  const flown = `It flew ${manoeuvrePhrase(burns, now)}`;
  if (!approach.predatesBurn) {
    const verdict = {
      red: "No, Pc is still red",
      unknown: "The risk is unknown",
      yellow: "Partly",
      green: "Yes",
    };
    return `${verdict[assessment.level]}: tracking since the burn gives ${riskPhrase(assessment.risk, assessment)}. ${flown}.`;
  }
  if (!predicted) return `It is not known yet: the miss distance is being worked out. ${flown}.`;
  const verdict =
    predicted.pc >= fleet.risk.red ? "No, Pc is still predicted red" : "Yes, as predicted from the burn";
  return `${verdict}: ${riskPhrase(predicted)}. No tracking has confirmed that. ${flown}.`;
}

/** Whether the fault itself has gone, which a command's evidence does not say. */
function describeFaultState(incident: Incident, turns: Transition[]): string | undefined {
  const fault = faultOf(incident);
  if (!fault) return undefined;
  const closing = turns.map(({ event }) => event).findLast((event) => event.type === "Closed");
  if (incident.closedAt !== undefined && closing) {
    if (closing.cleared) return "The fault has cleared.";
    return `The incident was closed${closing.by ? " by hand" : ""}${closing.note ? `: “${closing.note}”` : ""}.`;
  }
  if (fault.held) return `Whether the fault has gone is not known yet: ${fault.held.reason}.`;
  if (fault.blind) return `Telemetry cannot show whether the fault has cleared: ${fault.blind}.`;
  const isQuiet = fault.finding ? fault.clearSince !== undefined : fault.quietSince !== undefined;
  return isQuiet
    ? "The fault no longer shows, and is still watched."
    : "The fault has not been seen to clear yet.";
}

function judgeCommands(sequence: Sequence): string {
  const sent = stepsOf(sequence).filter(mayBeOnBoard);
  if (sequence.stopped) return `No: it was stopped (${sequence.stopped.reason}).`;
  if (!sequence.ended) return "It is not known yet: the action is under way.";
  if (sent.length === 0) return "The procedure ended with no command sent.";
  if (sent.at(-1)?.status === "failed") return "No: its last command did not work.";
  const done = sent.filter(({ status }) => status === "done").map(({ evidence }) => evidence.says);
  return `The commands worked: ${done.slice(-MOST_STEPS).join(", ")}.`;
}

export function answerDidItWork(source: FactContext, turns: Transition[]): FactualAnswer {
  const { context } = source;
  const { incident } = context;
  const { sequence } = incident;
  const faultState = describeFaultState(incident, turns);
  if (!sequence) {
    const caution = passedUnmitigated(incident) && CHECK_THE_VEHICLE;
    return {
      lead: keepPresent([
        `Gonogo has sent nothing for this: ${describeStatus(context).headline}.`,
        caution,
        faultState,
      ]).join(" "),
      facts: pickFacts(source, /^(?:miss|pc)$/),
    };
  }
  const burn = sequence.ended ? judgeBurn(context) : undefined;
  return {
    lead: burn ?? keepPresent([judgeCommands(sequence), sequence.ended && faultState]).join(" "),
    facts: burn ? [] : stepFacts(context, sequence),
  };
}
