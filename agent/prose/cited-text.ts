import { z } from "zod";
import type { Fact, ModelText, TextFlaw } from "../../policy/advice/advice.ts";
import { mergeFacts } from "../facts/fact.ts";
import {
  type ChatMessages,
  type Conversation,
  extractJson,
  jsonFormatOf,
  parseReply,
  withObjection,
} from "../model/conversation.ts";
import { catchOutage, type Role } from "../model/model.ts";
import { normalise } from "./normalise.ts";
import { screenSentences } from "./sentences.ts";

/** What a model may refer to in one text. */
interface Citable {
  facts: Fact[];
  /** The ids of the facts that are options it may recommend. */
  optionIds?: string[];
}

const MOST_CITED = 8;
/** Mission notes can be long, and Slack refuses a message that is. */
const MOST_CITED_CHARACTERS = 5000;
const MOST_REASONING_CHARACTERS = 900;
const MOST_FLAWS = 12;

const OBJECTION: Record<TextFlaw["kind"], string> = {
  record: "an id goes only in the list of facts, and must be one under FACTS",
  figure: "write no number, unit, time or date, in digits or in words",
  quote: "do not quote: cite the fact",
  authority: "only the card says what is approved",
  mention: "write no mention and no link",
  form: "write short, plain English, in the JSON that was asked for",
};

export const describeFlaws = (flaws: TextFlaw[]): string =>
  [
    "Answer again, with these put right. Code shows each fact that you cite, so leave its figures out.",
    ...flaws.map(({ kind, found }) => `- “${found}”: ${OBJECTION[kind]}`),
  ].join("\n");

/** A server that holds a reply to this schema cannot let the model name a fact that does not exist. */
const askedSchema = ({ facts, optionIds = [] }: Citable) =>
  z.object({
    facts: z.array(z.enum(facts.map(({ id }) => id))).max(MOST_CITED),
    ...(optionIds.length > 0 && { recommends: z.enum(optionIds).nullable() }),
    reasoning: z.string(),
  });

/** Not every server does, so a reply is read more leniently than it is asked for. */
const givenSchema = z.object({
  facts: z.array(z.string()).default([]),
  recommends: z.string().nullish(),
  reasoning: z.string().default(""),
});

const foldId = (id: string): string =>
  normalise(id)
    .replace(/^\[|\]$/g, "")
    .toLowerCase();

/** The facts that some ids name, and a flaw for each id that names none. */
export function resolveIds(ids: string[], known: Fact[]): { facts: Fact[]; flaws: TextFlaw[] } {
  const byId = new Map(known.map((fact) => [foldId(fact.id), fact]));
  const named = mergeFacts(ids.flatMap((id) => byId.get(foldId(id)) ?? [])).slice(0, MOST_CITED);
  let characters = 0;
  const facts = named.filter(({ value }) => {
    characters += value.length;
    return characters <= MOST_CITED_CHARACTERS;
  });
  const unknown = ids.filter((id) => !byId.has(foldId(id)));
  return { facts, flaws: unknown.map((id) => ({ kind: "record", found: id.slice(0, 60) })) };
}

type ReadText = Exclude<ModelText, { status: "unavailable" }>;

/** What may be shown of a reply. A reply that is prose, and not JSON, is taken as reasoning that cites nothing. */
export function readCitedText(reply: string, { facts: known, optionIds = [] }: Citable): ReadText {
  const parsed = parseReply(givenSchema, extractJson(reply));
  const given = "value" in parsed ? parsed.value : { facts: [], reasoning: reply.includes("{") ? "" : reply };
  const recommends = optionIds.find((id) => "recommends" in given && id === foldId(given.recommends ?? ""));
  const { facts, flaws: unknown } = resolveIds([...(recommends ? [recommends] : []), ...given.facts], known);
  const { text, flaws: dropped } = screenSentences(given.reasoning, MOST_REASONING_CHARACTERS);
  const empty = facts.length === 0 && text === "";
  const unusable: TextFlaw[] =
    "error" in parsed || (empty && dropped.length === 0) ? [{ kind: "form", found: "the whole reply" }] : [];
  const flaws = [...dropped, ...unknown, ...unusable].slice(0, MOST_FLAWS);
  return empty
    ? { status: "withheld", text: "", flaws }
    : { status: "checked", text, facts, recommends, flaws, sentencesDropped: dropped.length };
}

const CUT_OFF: ReadText = { status: "withheld", text: "", flaws: [{ kind: "form", found: "cut off" }] };

/** Asks for facts and reasoning. A flawed reply gets one round of repair, and then loses only what is still flawed. */
export function askForCitedText(
  conversation: Conversation,
  role: Role,
  messages: ChatMessages,
  citable: Citable,
): Promise<ModelText> {
  const response_format = jsonFormatOf("cited_text", askedSchema(citable));
  const attempt = async (messages: ChatMessages) => {
    const { text: reply, cutOff } = await conversation.ask(role, { messages, response_format });
    return { reply, text: cutOff ? CUT_OFF : readCitedText(reply, citable) };
  };
  return catchOutage<ModelText>(
    async () => {
      const first = await attempt(messages);
      if (!first.text.flaws?.length) return first.text;
      const objection = withObjection(messages, first.reply, describeFlaws(first.text.flaws));
      const second = await catchOutage(
        () => attempt(objection),
        () => first,
      );
      return second.text.status === "checked" ? second.text : first.text;
    },
    (outage) => ({ status: "unavailable", ...outage }),
  );
}
