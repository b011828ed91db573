import type { TextObject } from "../../../slack/blocks.ts";
import { type Child, el } from "../dom.ts";
import { formatDate } from "./dates.ts";

/** Who is reading and when, which is what mentions and dates depend on. */
export interface Reader {
  id: string;
  now: number;
  people: { id: string; name: string }[];
}

const ESCAPE = "<(?<escape>[^<>\\n]+)>";
const CODE = "`(?<code>[^`\\n]+)`";
// A mark counts only at the edge of a word, so that `min_dv_burn` and `2*3*4` stay as they are.
const EMPHASIS =
  "(?<![\\p{L}\\p{N}])(?<mark>[*_~])(?!\\s|\\k<mark>)(?<inner>(?:<[^<>\\n]*>|[^<\\n])+?)\\k<mark>(?![\\p{L}\\p{N}])";
const BARE = "(?<![\\p{L}\\p{N}])(?<bare>https?://[^\\s<>]*[^\\s<>.,;:!?)]|@(?:here|channel|everyone)\\b)";

const LITERAL_SYNTAX = new RegExp(ESCAPE, "gu");
const VERBATIM_SYNTAX = new RegExp([ESCAPE, CODE, EMPHASIS].join("|"), "gu");
const FULL_SYNTAX = new RegExp([ESCAPE, CODE, EMPHASIS, BARE].join("|"), "gu");

const decode = (text: string): string =>
  text.replaceAll("&lt;", "<").replaceAll("&gt;", ">").replaceAll("&amp;", "&");

const mention = (name: string, isReader: boolean): Node =>
  el("span", { class: isReader ? "mention you" : "mention" }, `@${name}`);

export const nameOf = (userId: string, reader: Reader): string =>
  reader.people.find(({ id }) => id === userId)?.name ?? userId;

export const userMention = (userId: string, reader: Reader): Node =>
  mention(nameOf(userId, reader), userId === reader.id);

/** A link if the address is for the web or mail; otherwise only its label. */
export const link = (url: string, label: string, className?: string): Child =>
  /^(https?:\/\/|mailto:)/i.test(url)
    ? el("a", { href: url, target: "_blank", rel: "noreferrer", class: className }, label)
    : label;

/** What stands between angle brackets: a mention, a date or a link, with an optional `|label`. */
function escaped(body: string, reader: Reader): Child {
  const [target = "", label] = decode(body).split(/\|(.*)/);
  if (target.startsWith("@")) return userMention(target.slice(1), reader);
  if (/^!(here|channel|everyone)$/.test(target)) return mention(target.slice(1), true);
  if (target.startsWith("!subteam^")) return mention(label?.replace(/^@/, "") ?? "group", false);
  if (target.startsWith("!date^")) {
    const [, seconds, template = "", url = ""] = target.split("^");
    return link(url, formatDate(Number(seconds), template, reader.now) ?? label ?? "");
  }
  return /^\w+:/.test(target) ? link(target, label ?? target) : `<${decode(body)}>`;
}

function token(groups: Record<string, string | undefined>, syntax: RegExp, reader: Reader): Child {
  const { code, mark, inner, bare } = groups;
  if (code) return el("code", {}, ...inline(code, LITERAL_SYNTAX, reader));
  if (inner)
    return el(mark === "*" ? "strong" : mark === "_" ? "em" : "s", {}, ...inline(inner, syntax, reader));
  return escaped(groups.escape ?? bare?.replace(/^@/, "!") ?? "", reader);
}

function inline(text: string, syntax: RegExp, reader: Reader): Child[] {
  const children: Child[] = [];
  let done = 0;
  for (const match of text.matchAll(syntax)) {
    children.push(decode(text.slice(done, match.index)), token(match.groups ?? {}, syntax, reader));
    done = match.index + match[0].length;
  }
  return [...children, decode(text.slice(done))];
}

function withQuotes(text: string, syntax: RegExp, reader: Reader): Child[] {
  return text.split(/((?:^(?:>|&gt;).*\n?)+)/m).flatMap((piece, index) => {
    if (index % 2 === 0) return inline(piece, syntax, reader);
    return el("blockquote", {}, ...inline(piece.replace(/^(>|&gt;) ?/gm, "").trimEnd(), syntax, reader));
  });
}

/** Slack's markup as nodes. As in Slack, bare addresses and `@here` come alive unless it is `verbatim`. */
export function mrkdwn(text: string, reader: Reader, verbatim = false): Child[] {
  return text.split(/```\n?([\s\S]+?)\n?```\n?/).flatMap((piece, index) => {
    if (index % 2 === 1) return el("pre", {}, ...inline(piece, LITERAL_SYNTAX, reader));
    return withQuotes(piece, verbatim ? VERBATIM_SYNTAX : FULL_SYNTAX, reader);
  });
}

export function textObject(text: TextObject, reader: Reader): HTMLElement {
  const children = text.type === "mrkdwn" ? mrkdwn(text.text, reader, text.verbatim) : [text.text];
  return el("div", { class: "text" }, ...children);
}
