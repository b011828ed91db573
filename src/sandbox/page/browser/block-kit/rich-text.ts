import type { RichPart, RichSpan } from "../../../slack/blocks.ts";
import { type Child, el } from "../dom.ts";
import { formatDate } from "./dates.ts";
import { link, type Reader, userMention } from "./mrkdwn.ts";

const STYLE_TAGS = [
  ["code", "code"],
  ["bold", "strong"],
  ["italic", "em"],
  ["strike", "s"],
] as const;

function unstyled(span: RichSpan, reader: Reader): Child {
  switch (span.type) {
    case "text":
      return span.text;
    case "link":
      return link(span.url, span.text ?? span.url);
    case "user":
      return userMention(span.user_id, reader);
    case "date":
      return formatDate(span.timestamp, span.format, reader.now) ?? span.fallback ?? "";
  }
}

const styled = (spans: RichSpan[], reader: Reader): Child[] =>
  spans.map((span) =>
    STYLE_TAGS.reduce<Child>(
      (child, [style, tag]) => (span.style?.[style] ? el(tag, {}, child) : child),
      unstyled(span, reader),
    ),
  );

/** One paragraph, quote, listing or list of a rich_text block. */
export function richPart(part: RichPart, reader: Reader): HTMLElement {
  switch (part.type) {
    case "rich_text_section":
      return el("div", {}, ...styled(part.elements, reader));
    case "rich_text_quote":
      return el("blockquote", {}, ...styled(part.elements, reader));
    case "rich_text_preformatted":
      return el("pre", {}, ...styled(part.elements, reader));
    case "rich_text_list": {
      const items = part.elements.map((item) => el("li", {}, ...styled(item.elements, reader)));
      const list = el(part.style === "ordered" ? "ol" : "ul", {}, ...items);
      list.style.marginLeft = `${part.indent ?? 0}em`;
      return list;
    }
  }
}
