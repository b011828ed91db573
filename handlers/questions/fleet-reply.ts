import { answerAboutFleet } from "../../agent/answer.ts";
import { Conversation } from "../../agent/model/conversation.ts";
import { INCIDENT_QUESTIONS, QUESTIONS } from "../../agent/questions/topics.ts";
import { isOrder } from "../../agent/questions/understand.ts";
import { listAnswerFacts } from "../../agent/tools/fleet.ts";
import { formatUtc } from "../../policy/figures.ts";
import type { ToolServices } from "../jobs/advice/tool-context.ts";
import type { Services } from "../ports/services.ts";
import { type Message, messageOf } from "../views/text.ts";
import { renderAnswer } from "../views/thread/advice-replies.ts";
import { computeAnswers, toComputedAnswer } from "./answer.ts";
import { buildFleetContext } from "./fleet-context.ts";

/** The reply to a question outside an incident's thread. It belongs to no incident, so no log holds it. */
export async function writeFleetReply(
  services: ToolServices,
  text: string,
  agent: Services["agent"],
): Promise<Message> {
  const source = buildFleetContext(services);
  const answers = await computeAnswers(services, text);
  const conversation = agent && new Conversation(agent);
  const known = answers.flatMap(({ topic, ...answer }) =>
    // An answer about an incident can hold an object's name or an alert's text.
    listAnswerFacts(`answer_${topic}`, QUESTIONS[topic], answer, {
      fromOutside: topic in INCIDENT_QUESTIONS,
    }),
  );
  const said = conversation && (await answerAboutFleet(conversation, source, text, known));
  const { parts, blocks = [] } = renderAnswer({
    answer:
      said?.status === "checked"
        ? { ...said, statusLine: `As of ${formatUtc(source.now, source.now)}.` }
        : said,
    answers: answers.map(toComputedAnswer),
    isOrder: isOrder(text),
    models: conversation?.spent.models ?? [],
  });
  return messageOf(parts, ...blocks);
}
