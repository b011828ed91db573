import type { KnownBlock } from "@slack/types";
import type { Instant } from "../../../physics/time.ts";
import type { Incident } from "../../../policy/incident/incident.ts";
import {
  commandFor,
  currentStep,
  openVisit,
  pathOf,
  type Sequence,
  visitTo,
} from "../../../policy/procedure/sequence.ts";
import type { CheckStep, QuestionStep } from "../../../policy/procedure/steps.ts";
import { capitalise, defuseText, people, type TextPart } from "../text.ts";
import { button, buttonRow } from "./buttons.ts";
import { stepLine, stepName } from "./step.ts";

// How a procedure looks on the card: the way that it has taken, and what it asks of a person.

/** More than this do not fit on a phone. */
export const STEPS_SHOWN = 8;

/** "In safe mode?", or "Power is low (bus voltage is at most 14.5 V)?" */
export const checkPhrase = (step: CheckStep): string =>
  `${capitalise(stepName(step))}${step.isSelfExplanatory ? "" : ` (${step.condition.says})`}?`;

function visitLine(step: CheckStep | QuestionStep, sequence: Sequence): TextPart[] {
  const visit = visitTo(sequence, step);
  const mark = !visit ? "○" : visit.outcome === undefined ? "▸" : "✓";
  const what = step.kind === "check" ? checkPhrase(step) : defuseText(step.asks, 200);
  if (!visit) return [`${mark} ${what}`];
  const who = visit.answeredBy.length > 0 ? [", says ", ...people(visit.answeredBy)] : [];
  if (visit.outcome !== undefined) {
    const answer = step.kind === "check" ? (visit.outcome ? "Yes" : "No") : step.isGo ? "Go" : "Done";
    return [`${mark} ${what} ${answer}`, ...who];
  }
  if (!visit.asked) return [`${mark} ${what} Waiting for telemetry`];
  const short = who.length > 0 ? [" Go", ...who, "; it needs one more."] : [];
  const why = step.kind === "check" ? " Telemetry is stale or missing." : "";
  return [`${mark} ${what}${why}`, ...short];
}

/** One line for each step on the procedure's way, around the one that it is on. */
export function pathLines(sequence: Sequence, now: Instant): TextPart[] {
  const path = pathOf(sequence);
  const current = currentStep(sequence);
  const at = current ? path.indexOf(current) : path.length;
  const from = Math.max(0, Math.min(at - 2, path.length - STEPS_SHOWN));
  const later = path.length - from - STEPS_SHOWN;
  const lines = path.slice(from, from + STEPS_SHOWN).map((step) => {
    if (step.kind !== "command") return visitLine(step, sequence);
    const command = commandFor(sequence, step);
    return command ? stepLine(command, sequence, now) : [];
  });
  return [
    ...(from > 0 ? [[`…${from} before`]] : []),
    ...lines,
    ...(later > 0 ? [[`…and ${later} more`]] : []),
  ].flatMap((line) => ["\n", ...line]);
}

/** What a check or a question needs a person for, as a headline. */
export function questionNeed(sequence: Sequence): string | undefined {
  const visit = openVisit(sequence);
  if (!visit?.asked) return undefined;
  const step = visit.at;
  if (step.kind === "check") return `telemetry cannot say whether ${step.condition.says}`;
  return step.isGo ? `${stepName({ name: step.next })} needs your go` : `${stepName(step)} needs you`;
}

/** The answers to the check or the question that a procedure waits at. Abort is the way to say no to a question. */
export function answerButtons({ id, offer, sequence }: Incident): KnownBlock[] {
  const visit = openVisit(sequence);
  if (!visit?.asked) return [];
  const step = visit.at;
  const about = { incidentId: id, offer: offer?.number, step: step.name };
  const sure = (title: string, text: string) => ({ confirm: { title, text, yes: "Yes" } });
  if (step.kind === "question") {
    const look = {
      style: "primary" as const,
      ...sure(step.isGo ? "Give the go?" : "Is it done?", step.asks),
    };
    return buttonRow(button("go_on", step.isGo ? "Go" : "Done, go on", about, look));
  }
  const seen = (claim: string) => sure("Have you seen it?", `The procedure goes on as if ${claim}.`);
  return buttonRow(
    button("go_on", "It is so", about, seen(step.condition.says)),
    button("check_fails", "It is not so", about, seen(`it is not true that ${step.condition.says}`)),
  );
}
