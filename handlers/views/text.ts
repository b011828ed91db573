import type { KnownBlock, PlainTextElement, RichTextElement, SectionBlock } from "@slack/types";

/** A message for Slack. `text` is all that a phone's notification shows. */
export interface Message {
  text: string;
  blocks: KnownBlock[];
  /** A reply that the channel sees too. */
  broadcast?: boolean;
}

/** A string is always only text, whoever wrote it. A mention or a link has to be asked for. */
export type TextPart = string | { user: string } | { bold: string; url?: string };

const WORD_JOINER = "\u2060";

/** Takes from a text all that Slack could make a mention or a link of, and cuts it to a length. */
export function defuseText(text: string, most = 2900): string {
  const safe = text
    .replaceAll("<", "‹")
    .replaceAll(">", "›")
    .replace(/@(?=here|channel|everyone)/gi, `@${WORD_JOINER}`)
    .replace(/:(?=\/\/)|\bwww(?=\.)/gi, `$&${WORD_JOINER}`);
  return safe.length <= most ? safe : `${safe.slice(0, most - 1).replace(/\p{Surrogate}$/u, "")}…`;
}

export const plain = (text: string, most?: number): PlainTextElement => ({
  type: "plain_text",
  text: defuseText(text, most),
  emoji: false,
});

export const paragraph = (text: string): SectionBlock => ({
  type: "section",
  text: plain(text),
  expand: true,
});

export const footnote = (text: string): KnownBlock => ({ type: "context", elements: [plain(text)] });

/** Slack's markup, for the bot's own words only. */
export const markup = (text: string) => ({ type: "mrkdwn", text, verbatim: true }) as const;

export const people = (ids: string[], between = " and "): TextPart[] =>
  ids.flatMap((user, index) => (index === 0 ? [{ user }] : [between, { user }]));

export const capitalise = (text: string): string => text.charAt(0).toUpperCase() + text.slice(1);

function element(part: TextPart): RichTextElement {
  if (typeof part === "string") return { type: "text", text: defuseText(part) };
  if ("user" in part) return { type: "user", user_id: part.user };
  const words = { text: defuseText(part.bold), style: { bold: true } };
  return part.url ? { type: "link", url: part.url, ...words } : { type: "text", ...words };
}

/** Parts as Slack's markup, with every text escaped. */
export function toMarkup(parts: TextPart[], bold = ""): string {
  const escaped = (text: string) => defuseText(text, 1000).replaceAll("&", "&amp;");
  return parts
    .map((part) => {
      if (typeof part === "string") return escaped(part);
      return "user" in part ? `<@${part.user}>` : bold + escaped(part.bold) + bold;
    })
    .join("");
}

export function richText(parts: TextPart[]): KnownBlock {
  const elements = parts.filter((part) => part !== "").map(element);
  return { type: "rich_text", elements: [{ type: "rich_text_section", elements }] };
}

export const messageOf = (parts: TextPart[], ...more: KnownBlock[]): Message => ({
  text: toMarkup(parts),
  blocks: [richText(parts), ...more],
});

/** A message to be posted a second time. It stays in its thread and has names for mentions, so it notifies nobody. */
export function withoutPaging({ text, blocks }: Message, team: { id: string; name: string }[]): Message {
  const nameOf = (id: string) => team.find((one) => one.id === id)?.name ?? id;
  const replaceMentions = (_key: string, value: RichTextElement | string | null) => {
    if (typeof value === "string") return value.replace(/<@(\w+)>/g, (_, id) => toMarkup([nameOf(id)]));
    return value?.type === "user" ? element(nameOf(value.user_id)) : value;
  };
  return JSON.parse(JSON.stringify({ text, blocks }), replaceMentions);
}

/** The first few of some lines, and a count of the rest. */
export const firstFew = (lines: string[], most: number): string[] =>
  lines.length > most ? [...lines.slice(0, most), `…and ${lines.length - most} more.`] : lines;
