import type { ModelText } from "../policy/advice/advice.ts";
import { Inquiry } from "./inquiry.ts";
import type { Conversation } from "./model/conversation.ts";
import { catchOutage } from "./model/model.ts";
import { ASSESSMENT, INVESTIGATION, PROPOSAL } from "./prompts.ts";
import { draftTools, proposeTool, type Submissions } from "./tools/proposing.ts";
import { readingTools } from "./tools/reading.ts";
import { incidentLines, noteLines, notesOf, optionLines, outsideOf } from "./tools/situation.ts";
import type { ToolContext } from "./tools/tool.ts";
import { checkedText } from "./trust/checked.ts";

export interface Investigation extends Submissions {
  assessment: ModelText;
  steps: string[];
}

/** Looks into an incident, puts one proposal to the policy, and assesses it knowing the verdict. */
export async function investigate(
  conversation: Conversation,
  toolContext: ToolContext,
): Promise<Investigation> {
  const { context } = toolContext;
  // No other part of Gonogo reads a note, so reading it is not left to the plan.
  const noted =
    notesOf(context).length > 0
      ? [...noteLines(context), ...(context.incident.approach ? optionLines(toolContext) : [])]
      : [];
  const inquiry = new Inquiry(conversation, {
    facts: [...incidentLines(toolContext), ...noted],
    outside: outsideOf(context),
  });
  const { evidence, steps } = inquiry;
  const outbox: Submissions = {};
  const assessment = await catchOutage(
    async () => {
      await inquiry.gather(INVESTIGATION, [
        ...readingTools(toolContext),
        ...draftTools(toolContext, evidence, outbox),
      ]);
      await inquiry.force(proposeTool(toolContext, evidence, outbox), PROPOSAL);
      return checkedText(conversation, "investigator", inquiry.messages(ASSESSMENT), {
        evidence,
        mostCharacters: 700,
      });
    },
    (outage): ModelText => ({ status: "unavailable", ...outage }),
  );
  return { ...outbox, assessment, steps, draft: assessment.status === "checked" ? outbox.draft : undefined };
}
