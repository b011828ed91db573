import { z } from "zod";
import { type CitedText, SOLAR_ACTIVITY, type SunReading } from "../policy/advice/advice.ts";
import { type ChatMessages, type Conversation, withObjection } from "./model/conversation.ts";
import { catchOutage } from "./model/model.ts";
import { GROUND_RULES, SUN } from "./prompts.ts";
import { describeFlaws } from "./prose/cited-text.ts";
import { screenSentences } from "./prose/sentences.ts";

const reading = z.object({
  observed: z.string(),
  inferred: z.string(),
  unknown: z.string(),
  activity: z.enum(SOLAR_ACTIVITY),
});

const MOST_CHARACTERS = 300;

/** Kp 4 is "active", and NOAA's storm scale starts at 5, which in thirds includes 4.67. */
const activityOf = (kp: number): (typeof SOLAR_ACTIVITY)[number] =>
  kp >= 4.5 ? "storm" : kp >= 3.5 ? "active" : "quiet";

/** Has a model read the Sun's image, given as a data URL, and compares its reading with Kp. */
export function readSun(
  conversation: Conversation,
  image: string,
  kp: number | undefined,
): Promise<SunReading> {
  const facts = kp === undefined ? "Kp is unknown." : `NOAA's Kp is ${kp}.`;
  const messages: ChatMessages = [
    { role: "system", content: GROUND_RULES },
    {
      role: "user",
      content: [
        { type: "text", text: `FACTS\n${facts}\n\nTASK\n${SUN}` },
        { type: "image_url", image_url: { url: image } },
      ],
    },
  ];
  const attempt = async (messages: ChatMessages) => {
    const reply = await conversation.structured("investigator", messages, reading);
    const { observed, inferred, unknown, activity } = reply;
    const lines = Object.entries({ Observed: observed, Inferred: inferred, Unknown: unknown }).map(
      ([label, words]) => ({ label, ...screenSentences(words, MOST_CHARACTERS) }),
    );
    const text = lines.flatMap(({ label, text }) => (text ? [`${label}: ${text}`] : [])).join(" ");
    const flaws = lines.flatMap((line) => line.flaws);
    const saying: CitedText = { status: "checked", text, facts: [], flaws, sentencesDropped: flaws.length };
    const worse = SOLAR_ACTIVITY.indexOf(activity) > SOLAR_ACTIVITY.indexOf(activityOf(kp ?? 0));
    return { reply, flaws, read: { saying, activity, kp, worse } };
  };
  return catchOutage<SunReading>(
    async () => {
      const first = await attempt(messages);
      if (first.flaws.length === 0) return first.read;
      const objection = withObjection(messages, JSON.stringify(first.reply), describeFlaws(first.flaws));
      return (
        await catchOutage(
          () => attempt(objection),
          () => first,
        )
      ).read;
    },
    (outage) => ({ saying: { status: "unavailable", ...outage }, kp, worse: false }),
  );
}
