import { type Instant, MINUTE, SECOND } from "../../physics/time.ts";
import { due, type IncidentContext, type InputResult, refuse, type Timer } from "../incident/context.ts";
import type { NewEvent } from "../incident/events.ts";
import { liveSequence } from "../incident/incident.ts";
import type { InputOf, TelemetrySample } from "../incident/inputs.ts";
import { refuseWhileLocked } from "../incident/offers.ts";
import { nextContact } from "../schedule/contacts.ts";
import { commandFor, currentStep, GRACE, openVisit, type Sequence, stepsOf, visitTo } from "./sequence.ts";
import { isWithin } from "./steps.ts";

// The steps that send nothing: a check, which telemetry answers if it can, and a question, which a person answers.

/** A command that is reached may wait this long for a contact to begin, and as long again to leave. */
const SEND_WINDOW = 15 * MINUTE;

/** The least time that a person has to answer. */
const ANSWER_WINDOW = 30 * MINUTE;

/** A reading from longer than this before a check was reached is too old to branch on. */
const FRESH_FOR = 5 * MINUTE;

/** When telemetry should have answered a check that was reached at a time. */
const readableBy = ({ proposal }: Sequence, since: Instant): Instant =>
  nextContact(proposal.plan, since + GRACE) + GRACE;

/** Starts the time of a step that could not be timed ahead, because checks and people decide when it comes. */
export const reachStep: Timer = (context) => {
  const { now } = context;
  const sequence = liveSequence(context.incident);
  const step = sequence && currentStep(sequence);
  if (!step || visitTo(sequence, step)) return undefined;
  const { plan } = sequence.proposal;
  const command = commandFor(sequence, step);
  if (command && (command.notAfter !== undefined || command.status !== "waiting")) return undefined;
  const askedAt = step.kind === "check" ? readableBy(sequence, now) : now;
  const until = command
    ? nextContact(plan, now + SEND_WINDOW) + SEND_WINDOW
    : nextContact(plan, askedAt + Math.max(ANSWER_WINDOW, (plan.answerWithinS ?? 0) * SECOND));
  return due(now, { type: "StepReached", step: step.name, until });
};

/** A check branches only on a recent reading, made after every earlier command had arrived. */
export function readCheck(sequence: Sequence, { generatedAt, values }: TelemetrySample): NewEvent[] {
  const visit = openVisit(sequence);
  if (visit?.at.kind !== "check") return [];
  const { condition } = visit.at;
  const arrivals = stepsOf(sequence).flatMap(({ status, sentAt, intendedAt = sentAt }) =>
    intendedAt === undefined || status === "waiting"
      ? []
      : (sentAt ?? intendedAt) + sequence.proposal.plan.uplinkS * SECOND,
  );
  const value = values[condition.field];
  const isFresh = generatedAt >= Math.max(visit.since - FRESH_FOR, ...arrivals);
  return isFresh && value !== undefined && Number.isFinite(value)
    ? [{ type: "StepAnswered", step: visit.step, holds: isWithin(value, condition), value }]
    : [];
}

/** A reading that is stale or missing takes neither way. */
export const askAboutUnreadableCheck: Timer = ({ incident }) => {
  const sequence = liveSequence(incident);
  const visit = openVisit(sequence);
  return sequence && visit && !visit.asked
    ? due(readableBy(sequence, visit.since), { type: "CheckUnreadable", step: visit.step })
    : undefined;
};

/** A person gives a go, says that what was asked is done, or says what a check could not read. */
export function answerStep(
  context: IncidentContext,
  { by, offer, step, holds }: InputOf<"answerStep">,
): InputResult {
  const { incident, fleet } = context;
  const sequence = liveSequence(incident);
  const visit = openVisit(sequence);
  if (!sequence || visit?.step !== step || !visit.asked || incident.offer?.number !== offer)
    return refuse("stale", "That step is not waiting for an answer. Check the card.");
  if (visit.at.kind === "check") return [{ type: "StepAnswered", step, holds, by }];
  if (!holds) return refuse("not_allowed", "To say no, abort the procedure.");
  if (incident.locked && visit.at.isGo) return refuseWhileLocked(incident.locked);
  if (visit.answeredBy.includes(by))
    return refuse("already", "Your go is stored. This needs a second approver.");
  const isLast = visit.answeredBy.length + 1 >= visit.at.approvers;
  const others = fleet.people.filter(({ id, approver }) => approver && id !== by).map(({ id }) => id);
  return [{ type: "StepAnswered", step, holds, by, page: isLast ? undefined : others }];
}
