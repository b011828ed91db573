import type { ModelText } from "../policy/advice/advice.ts";
import { listOpenOptionIds } from "./facts/decision.ts";
import { incidentFacts } from "./facts/incident.ts";
import { openInquiry } from "./inquiry.ts";
import type { Conversation } from "./model/conversation.ts";
import { catchOutage } from "./model/model.ts";
import { ANSWER, QUESTION } from "./prompts.ts";
import { readingTools } from "./tools/reading.ts";
import type { ToolContext } from "./tools/tool.ts";
import { whatIfTools } from "./tools/what-if.ts";

/** Answers from tools that only read. The question and the thread are context, and never facts. */
export function answer(
  conversation: Conversation,
  toolContext: ToolContext,
  question: string,
  thread: string,
): Promise<ModelText> {
  const { context } = toolContext;
  const inquiry = openInquiry(conversation, context, incidentFacts(toolContext), { thread, question });
  return catchOutage(
    async () => {
      await inquiry.gather(QUESTION, [...readingTools(toolContext), ...whatIfTools(toolContext)]);
      return inquiry.write("investigator", ANSWER, listOpenOptionIds(context));
    },
    (outage) => ({ status: "unavailable", ...outage }),
  );
}
