import type { ModelText, TextFlaw } from "../../policy/advice/advice.ts";
import { type ChatMessages, type Conversation, withObjection } from "../model/conversation.ts";
import { catchOutage, type Role } from "../model/model.ts";
import { flawsIn, type KnownText } from "./evidence.ts";
import { normalised } from "./normalise.ts";

const OBJECTION: Record<TextFlaw["kind"], string> = {
  record: "no tool returned this id",
  figure: "no tool returned this figure for this thing, with this sign and unit",
  quote: "no tool returned these exact words",
  authority:
    "never say that anybody approved or did something, or give a tier or an outcome that FACTS does not",
  mention: "no mentions and no links",
  form: "write short, plain English",
};

const MOST_FLAWS = 12;

export interface Standard {
  evidence: KnownText;
  mostCharacters: number;
  /** Further rules for one kind of text. */
  also?(text: string): TextFlaw[];
}

/** A text as it stands against a standard. */
export function judged(
  raw: string,
  { evidence, mostCharacters, also }: Standard,
): Exclude<ModelText, { status: "unavailable" }> {
  const text = normalised(raw.slice(0, 4 * mostCharacters));
  const flaws: TextFlaw[] = [...flawsIn(text, evidence), ...(also?.(text) ?? [])].slice(0, MOST_FLAWS);
  if (text.length > mostCharacters) flaws.push({ kind: "form", found: `over ${mostCharacters} characters` });
  if (!/\p{L}/u.test(text) || /^[{[<]/.test(text)) flaws.push({ kind: "form", found: "not prose" });
  return flaws.length > 0 ? { status: "withheld", text, flaws } : { status: "checked", text };
}

export const repairRequest = (flaws: TextFlaw[]): string =>
  [
    "That failed these checks. Write it again, and leave out whatever you cannot copy from a tool's result.",
    ...flaws.map(({ kind, found }) => `- ${found}: ${OBJECTION[kind]}`),
  ].join("\n");

/** Asks for a text and checks it, with one round of repair. One flaw withholds the whole text. */
export function checkedText(
  conversation: Conversation,
  role: Role,
  messages: ChatMessages,
  standard: Standard,
): Promise<ModelText> {
  const attempt = async (messages: ChatMessages): Promise<ModelText> => {
    const { text, cutOff } = await conversation.ask(role, { messages });
    const saying = judged(text, standard);
    const flaws = saying.status === "withheld" ? saying.flaws : [];
    return cutOff
      ? { status: "withheld", text: saying.text, flaws: [...flaws, { kind: "form", found: "cut off" }] }
      : saying;
  };
  return catchOutage(
    async () => {
      const first = await attempt(messages);
      if (first.status !== "withheld") return first;
      return catchOutage(
        () => attempt(withObjection(messages, first.text, repairRequest(first.flaws))),
        () => first,
      );
    },
    (outage) => ({ status: "unavailable", ...outage }),
  );
}
