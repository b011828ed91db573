import type { ModelText } from "../policy/advice/advice.ts";
import { Inquiry } from "./inquiry.ts";
import type { Conversation } from "./model/conversation.ts";
import { catchOutage } from "./model/model.ts";
import { ANSWER, QUESTION } from "./prompts.ts";
import { readingTools } from "./tools/reading.ts";
import { incidentLines, outsideOf, statusLines } from "./tools/situation.ts";
import type { ToolContext } from "./tools/tool.ts";
import { whatIfTools } from "./tools/what-if.ts";
import { checkedText } from "./trust/checked.ts";

/** Answers from tools that only read. The question and the thread are context, and never evidence. */
export function answer(
  conversation: Conversation,
  toolContext: ToolContext,
  question: string,
  thread: string,
): Promise<ModelText> {
  const { names, text } = outsideOf(toolContext.context);
  const inquiry = new Inquiry(conversation, {
    facts: [...incidentLines(toolContext), ...statusLines(toolContext.context)],
    outside: { names, text: { ...text, thread, question } },
  });
  return catchOutage(
    async () => {
      await inquiry.gather(QUESTION, [...readingTools(toolContext), ...whatIfTools(toolContext)]);
      const standard = { evidence: inquiry.evidence, mostCharacters: 800 };
      return checkedText(conversation, "investigator", inquiry.messages(ANSWER), standard);
    },
    (outage) => ({ status: "unavailable", ...outage }),
  );
}
