import { adviceOf, type ModelText, type TextFlaw } from "../policy/advice/advice.ts";
import type { CdmAssessment } from "../policy/conjunction/assessment.ts";
import { formatDistance, formatProbability, formatUtcSeconds } from "../policy/figures.ts";
import { openOffer } from "../policy/incident/incident.ts";
import { Inquiry } from "./inquiry.ts";
import type { Conversation } from "./model/conversation.ts";
import { BRIEF, operatorMessage } from "./prompts.ts";
import { incidentLines, noteLines, optionLines, outsideOf, statusLines } from "./tools/situation.ts";
import { present, type ToolContext } from "./tools/tool.ts";
import { checkedText } from "./trust/checked.ts";

/** A brief for the person who must act. */
export function writeBrief(conversation: Conversation, toolContext: ToolContext): Promise<ModelText> {
  const { context } = toolContext;
  const assessment = adviceOf(context.incident).review?.assessment;
  const facts = present([
    ...incidentLines(toolContext),
    ...statusLines(context),
    ...(context.incident.approach ? optionLines(toolContext) : []),
    ...noteLines(context),
    assessment && `The investigator's assessment: ${assessment}`,
  ]);
  const inquiry = new Inquiry(conversation, { facts, outside: outsideOf(context) });
  return checkedText(conversation, "writer", inquiry.messages(BRIEF), {
    evidence: inquiry.evidence,
    mostCharacters: 700,
    // A weak model fills the headings with a story of its own, which has no figure for the checks to catch.
    also: (text) =>
      openOffer(context.incident)?.proposal.plan && !/\d/.test(text)
        ? [{ kind: "form", found: "no figure and no deadline" }]
        : [],
  });
}

const OFFER_TO_MOVE =
  /\b(?:we|our \w+)(?:'ll|'re)?(?: (?!not\b|cannot\b|unable\b|no\b|you|ask|know|whether|if\b)\w+){0,4} (?:burn|man(?:oe|e)uv|mov[ei])\w*|\bour (?:\w+ )?(?:burn|man(?:oe|e)uv\w+)/gi;

/** A message for the other operator. The writer sees nothing of our build record, rota or budget. */
export function writeToOperator(
  conversation: Conversation,
  toolContext: ToolContext,
  { tca, risk }: CdmAssessment,
): Promise<ModelText> {
  const { incident, vehicle } = toolContext.context;
  const { offer } = incident;
  // Rule R3: only the fleet file says whether we can move.
  const mayBurn = vehicle?.propulsion?.status === "working";
  const facts = present([
    `Our satellite is ${vehicle?.name}, catalogue number ${vehicle?.catalogId}.`,
    `Closest approach: ${formatUtcSeconds(tca)}. Miss ${formatDistance(risk.missM)}, Pc ${formatProbability(risk.pc)}.`,
    mayBurn &&
      offer?.proposal.option &&
      offer.verdict.tier !== "refused" &&
      `Under consideration: ${toolContext.describe(offer.proposal)}.`,
  ]);
  const inquiry = new Inquiry(conversation, { facts, outside: outsideOf(toolContext.context) });
  const offers = (text: string): TextFlaw[] =>
    (text.match(OFFER_TO_MOVE) ?? []).map((found) => ({ kind: "authority", found }));
  return checkedText(conversation, "writer", inquiry.messages(operatorMessage(mayBurn)), {
    evidence: inquiry.evidence,
    mostCharacters: 900,
    also: mayBurn ? undefined : offers,
  });
}
