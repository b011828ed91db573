import { z } from "zod";
import { SOLAR_ACTIVITY, type SunReading } from "../policy/advice/advice.ts";
import { type ChatMessages, type Conversation, withObjection } from "./model/conversation.ts";
import { catchOutage } from "./model/model.ts";
import { GROUND_RULES, SUN } from "./prompts.ts";
import { judged, repairRequest } from "./trust/checked.ts";

const reading = z.object({
  observed: z.string(),
  inferred: z.string(),
  unknown: z.string(),
  activity: z.enum(SOLAR_ACTIVITY),
});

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
  const attempt = async (messages: ChatMessages): Promise<SunReading> => {
    const { observed, inferred, unknown, activity } = await conversation.structured(
      "investigator",
      messages,
      reading,
    );
    const text = `Observed: ${observed}\nInferred: ${inferred}\nUnknown: ${unknown}`;
    const saying = judged(text, { evidence: { texts: [facts], names: [] }, mostCharacters: 700 });
    const worse = SOLAR_ACTIVITY.indexOf(activity) > SOLAR_ACTIVITY.indexOf(activityOf(kp ?? 0));
    return { saying, activity, kp, worse };
  };
  return catchOutage(
    async () => {
      const first = await attempt(messages);
      const { saying } = first;
      return saying.status === "withheld"
        ? attempt(withObjection(messages, saying.text, repairRequest(saying.flaws)))
        : first;
    },
    (outage) => ({ saying: { status: "unavailable", ...outage }, kp, worse: false }),
  );
}
