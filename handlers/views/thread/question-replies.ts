import { formatUtc } from "../../../policy/figures.ts";
import type { EventOf } from "../../../policy/incident/events.ts";
import { openVisit } from "../../../policy/procedure/sequence.ts";
import { answerButtons, checkPhrase } from "../card/procedure.ts";
import { stepName } from "../card/step.ts";
import { capitalise } from "../text.ts";
import { by, type ReplyTable, say, type ThreadReply, type Transition } from "./reply.ts";

// What the thread says of a procedure's checks and questions.

function askPerson({ event, after }: Transition): ThreadReply | undefined {
  const visit = openVisit(after.sequence);
  if (!visit?.asked) return undefined;
  const step = visit.at;
  const question =
    step.kind === "question"
      ? step.asks
      : `Telemetry for ${step.condition.field} is stale or missing, so the procedure takes neither way. Is it so that ${step.condition.says}?`;
  return {
    parts: [`${question} With no answer by ${formatUtc(visit.until, event.at)}, the procedure stops.`],
    buttons: answerButtons,
  };
}

function stepAnswered({
  event,
  before,
  after,
}: Transition<EventOf<"StepAnswered">>): ThreadReply | undefined {
  const step = openVisit(before.sequence)?.at;
  if (!step) return undefined;
  if (step.kind === "check") {
    const source = event.by
      ? [", confirmed", ...by(event.by)]
      : [`: telemetry reads ${Number(event.value?.toPrecision(6))}`];
    return say({ bold: `${checkPhrase(step)} ${event.holds ? "Yes" : "No"}` }, ...source, ".");
  }
  const isShort = openVisit(after.sequence)?.step === step.name;
  const answer = step.isGo
    ? `Go given for ${stepName({ name: step.next })}`
    : `${capitalise(stepName(step))} done`;
  return say({ bold: answer }, ...by(event.by), isShort ? ". It needs a second approver." : ".");
}

export const QUESTION_REPLIES = {
  StepReached: askPerson,
  CheckUnreadable: askPerson,
  StepAnswered: stepAnswered,
} satisfies Partial<ReplyTable>;
