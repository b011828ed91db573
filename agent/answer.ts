import type { Fact, ModelText } from "../policy/advice/advice.ts";
import { formatUtc } from "../policy/figures.ts";
import { listOpenOptionIds } from "./facts/decision.ts";
import { mergeFacts } from "./facts/fact.ts";
import { answerWhatIsOpen, type FleetContext } from "./facts/fleet.ts";
import { incidentFacts } from "./facts/incident.ts";
import { Inquiry, openInquiry } from "./inquiry.ts";
import type { Conversation } from "./model/conversation.ts";
import { catchOutage } from "./model/model.ts";
import { ANSWER, QUESTION } from "./prompts.ts";
import { fleetTools, listAnswerFacts } from "./tools/fleet.ts";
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

/** Answers a question outside any incident. `known` is what code would answer, if it understood the question. */
export async function answerAboutFleet(
  conversation: Conversation,
  source: FleetContext,
  question: string,
  known: Fact[],
): Promise<ModelText> {
  const open = await answerWhatIsOpen(source, source.fleet.vehicles);
  const inquiry = new Inquiry(conversation, {
    heading: `It is ${formatUtc(source.now)}.`,
    facts: mergeFacts(known, listAnswerFacts("open", "Open incidents", open)),
    outside: { question },
  });
  return catchOutage(
    async () => {
      await inquiry.gather(QUESTION, fleetTools(source));
      return inquiry.write("investigator", ANSWER);
    },
    (outage) => ({ status: "unavailable", ...outage }),
  );
}
