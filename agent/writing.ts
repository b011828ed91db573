import { adviceOf, type Fact, type ModelText } from "../policy/advice/advice.ts";
import type { CdmAssessment } from "../policy/conjunction/assessment.ts";
import { listOpenOptionIds, proposalFact } from "./facts/decision.ts";
import { actionFact, type FactContext, keepPresent, mergeFacts } from "./facts/fact.ts";
import { incidentFacts } from "./facts/incident.ts";
import { findOfferableBurn, operatorFacts } from "./facts/operator.ts";
import { openInquiry } from "./inquiry.ts";
import type { Conversation } from "./model/conversation.ts";
import { BRIEF, OPERATOR_MESSAGE } from "./prompts.ts";

/** What a brief says of each topic for which the model cites nothing. */
const USUAL_IDS = [
  "other_object",
  "tca",
  "miss",
  "pc",
  "finding",
  "evidence",
  "preheat",
  "analysis",
  "related_1",
];
/** The status line says these already. */
const STATUS_IDS = ["deadline", "silence"];

/** The cited facts in code's order, with the card's proposal and something on each topic, whatever was cited. */
function completeBrief(cited: Fact[], known: Fact[], proposal: Fact | undefined): Fact[] {
  const isWanted = ({ id, topic }: Fact) =>
    id === proposal?.id ||
    cited.some((one) => one.id === id) ||
    (USUAL_IDS.includes(id) && !cited.some((one) => one.topic === topic));
  return known.filter((fact) => isWanted(fact) && !STATUS_IDS.includes(fact.id));
}

/** A brief for the person who must act. The writer has no tools, and is given what the investigator found. */
export async function writeBrief(conversation: Conversation, source: FactContext): Promise<ModelText> {
  const { context } = source;
  const { assessment, facts: found = [], suggestion } = adviceOf(context.incident).review ?? {};
  const current = incidentFacts(source);
  const recommended =
    suggestion?.standing === "offered" &&
    actionFact("model_proposal", "The model's assessment recommends", source.describe(suggestion.proposal));
  const lookedUp = found.filter(
    ({ id, topic }) => topic !== "action" && !current.some((one) => one.id === id),
  );
  const known = mergeFacts(current, lookedUp, keepPresent([recommended]));
  const inquiry = openInquiry(conversation, context, known, { assessment });
  const brief = await inquiry.write("writer", BRIEF, listOpenOptionIds(context));
  return brief.status === "checked"
    ? { ...brief, facts: completeBrief(brief.facts ?? [], known, proposalFact(source)) }
    : brief;
}

/**
 * A message for the other operator. Code writes all that it states, and the writer adds the closing words. Where we
 * have no burn to offer no model is asked, because nothing could stop its words from offering one.
 */
export async function writeToOperator(
  conversation: Conversation,
  source: FactContext,
  assessment: CdmAssessment,
): Promise<ModelText> {
  const facts = operatorFacts(source, assessment);
  const closing =
    findOfferableBurn(source.context) &&
    (await openInquiry(conversation, source.context, facts).write("writer", OPERATOR_MESSAGE));
  return closing?.status === "checked" ? { ...closing, facts } : { status: "checked", facts, text: "" };
}
