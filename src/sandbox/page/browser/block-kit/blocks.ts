import type { Button, ImageElement, MessageBlock } from "../../../slack/blocks.ts";
import { button, el } from "../dom.ts";
import { type Reader, textObject } from "./mrkdwn.ts";
import { richPart } from "./rich-text.ts";

type OnPress = (button: Button) => void;

export const fileUrl = (fileId: string): string => `/sandbox/files/${encodeURIComponent(fileId)}`;

/** The page loads nothing from the network, so a picture at an outside address shows as its description. */
const image = ({ slack_file, alt_text }: ImageElement): HTMLElement =>
  slack_file
    ? el("img", { src: fileUrl(slack_file.id), alt: alt_text })
    : el("span", { class: "quiet" }, `[${alt_text}]`);

function element(item: Button | ImageElement, onPress?: OnPress): HTMLElement {
  if (item.type === "image") return image(item);
  const attributes = { class: `button ${item.style ?? ""}`, "aria-label": item.accessibility_label };
  return button(attributes, () => onPress?.(item), item.text.text);
}

/** A key that changes with the content, and with each minute if the content has a date such as "today". */
export function keyOf(content: unknown, reader: Reader): string {
  const json = JSON.stringify(content);
  return /_pretty\}|\{ago\}/.test(json) ? `${json}@${Math.floor(reader.now / 60_000)}` : json;
}

/** One block of a message, or any block of a modal but an input. */
export function drawBlock(block: MessageBlock, reader: Reader, onPress?: OnPress): HTMLElement {
  switch (block.type) {
    case "header":
      return el("h3", { class: "header" }, block.text.text);
    case "divider":
      return el("hr");
    case "section": {
      const fields = block.fields?.map((field) => textObject(field, reader));
      return el(
        "div",
        { class: "section" },
        block.text && textObject(block.text, reader),
        fields && el("div", { class: "fields" }, ...fields),
        block.accessory && el("div", { class: "accessory" }, element(block.accessory, onPress)),
      );
    }
    case "context": {
      const items = block.elements.map((item) =>
        item.type === "image" ? image(item) : textObject(item, reader),
      );
      return el("div", { class: "context" }, ...items);
    }
    case "actions":
      return el("div", { class: "actions" }, ...block.elements.map((item) => element(item, onPress)));
    case "rich_text":
      return el("div", { class: "text" }, ...block.elements.map((part) => richPart(part, reader)));
    case "image":
      return el("figure", {}, block.title && el("figcaption", {}, block.title.text), image(block));
  }
}
