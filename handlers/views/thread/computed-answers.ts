import { FLEET_QUESTIONS, INCIDENT_QUESTIONS } from "../../../agent/questions/topics.ts";
import type { ComputedAnswer } from "../../../policy/advice/advice.ts";
import { buttonRow, buttonWith } from "../card/buttons.ts";
import { footnote, type TextPart } from "../text.ts";
import { renderFact } from "./cited-text.ts";
import type { ThreadReply } from "./reply.ts";

/** Each button's id is this and its question's topic. */
export const QUESTION_BUTTON = "ask_";

interface AnswerSetting {
  /** Absent outside an incident's thread. */
  incidentId?: string;
  /** The message told the bot to act. */
  isOrder?: boolean;
  /** Why the model that is set up gave no answer. */
  modelTrouble?: string;
}

function renderAnswer({ lead, facts, more }: ComputedAnswer, index: number): TextPart[] {
  return [
    ...(index > 0 ? ["\n\n"] : []),
    lead,
    ...facts.map((fact) => renderFact(fact)),
    ...(more > 0 ? [`\n…and ${more} more.`] : []),
  ];
}

/** Code's answers or, if there are none, the questions that it can answer as buttons. */
export function renderComputedAnswers(
  answers: ComputedAnswer[],
  { incidentId, isOrder, modelTrouble }: AnswerSetting,
): ThreadReply {
  const trouble = modelTrouble ? ` No model answered: ${modelTrouble}.` : "";
  if (answers.length > 0) {
    const questions = answers.map(({ question }) => `“${question}”`).join(" and ");
    return {
      parts: answers.flatMap(renderAnswer),
      blocks: [footnote(`Code's answer to ${questions}${trouble} A question changes nothing.`)],
    };
  }
  const buttons = Object.entries(incidentId ? INCIDENT_QUESTIONS : FLEET_QUESTIONS).map(([topic, question]) =>
    buttonWith(QUESTION_BUTTON + topic, question, { incidentId }),
  );
  const opening = isOrder
    ? "Nothing was done: only a card's buttons and /gonogo can approve, stop or send anything."
    : "I did not understand that.";
  return {
    parts: [`${opening} I can answer these:`],
    // Slack folds a row of more than five buttons away.
    blocks: [
      ...buttonRow(...buttons.slice(0, 5)),
      ...buttonRow(...buttons.slice(5)),
      ...(trouble ? [footnote(trouble.trim())] : []),
    ],
  };
}
