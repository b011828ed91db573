import { z } from "zod";
import { formatFact, type RankedCause } from "../policy/advice/advice.ts";
import type { Inquiry } from "./inquiry.ts";
import type { Conversation } from "./model/conversation.ts";
import { catchOutage } from "./model/model.ts";
import { CAUSES } from "./prompts.ts";
import { resolveIds } from "./prose/cited-text.ts";
import { screenSentences } from "./prose/sentences.ts";

const MOST_CAUSES = 3;
const MOST_FACTS = 3;
const MOST_CAUSE_CHARACTERS = 160;
/** A cause and its facts share one Slack block, and a fact is shown whole or not at all. */
const MOST_FACT_CHARACTERS = 800;

/** The likeliest causes of a fault, in the model's order. One with no fact behind it, or with a figure of its own, is left out. */
export function rankCauses(conversation: Conversation, inquiry: Inquiry): Promise<RankedCause[]> {
  // That an alert came in is no evidence of its cause.
  const evidence = inquiry.facts.filter(
    (fact) =>
      fact.topic !== "action" && fact.id !== "finding" && formatFact(fact).length <= MOST_FACT_CHARACTERS,
  );
  if (evidence.length === 0) return Promise.resolve([]);
  const cause = z.object({
    cause: z.string(),
    facts: z.array(z.enum(evidence.map(({ id }) => id))).max(MOST_FACTS),
  });
  const schema = z.object({ causes: z.array(cause).max(MOST_CAUSES) });
  return catchOutage(
    async () => {
      const { causes } = await conversation.structured("investigator", inquiry.messages(CAUSES), schema);
      return causes.flatMap((one) => {
        const { text, flaws } = screenSentences(one.cause, MOST_CAUSE_CHARACTERS);
        const { facts } = resolveIds(one.facts, evidence);
        return text && flaws.length === 0 && facts.length > 0 ? [{ text, facts }] : [];
      });
    },
    () => [],
  );
}
