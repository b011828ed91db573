import type { Button } from "../../slack/blocks.ts";
import type { SharedFile, SlackMessage } from "../../slack/model.ts";
import { drawBlock, fileUrl, keyOf } from "./block-kit/blocks.ts";
import { confirmed } from "./block-kit/confirm.ts";
import { postedAt } from "./block-kit/dates.ts";
import { mrkdwn, nameOf, type Reader } from "./block-kit/mrkdwn.ts";
import { type DomPart, el } from "./dom.ts";
import { postToBot } from "./server.ts";

function author(userId: string | undefined, reader: Reader): HTMLElement[] {
  if (!userId) {
    const avatar = el("img", { class: "avatar", src: "/sandbox/assets/icon.svg", alt: "" });
    return [avatar, el("strong", {}, "Gonogo"), el("span", { class: "tag" }, "APP")];
  }
  const name = nameOf(userId, reader);
  return [
    el("span", { class: "avatar initial", "aria-hidden": "true" }, [...name][0]),
    el("strong", {}, name),
  ];
}

const byline = ({ user, onlyFor }: SlackMessage, time: string, reader: Reader): HTMLElement =>
  el(
    "header",
    { class: "byline" },
    ...author(user, reader),
    el("span", { class: "quiet" }, time),
    onlyFor ? el("span", { class: "quiet private" }, "Only visible to you") : undefined,
  );

const sizeOf = (bytes: number): string => (bytes < 1000 ? `${bytes} B` : `${Math.round(bytes / 1000)} kB`);

function drawFile({ id, name, title, altText, sizeBytes }: SharedFile): HTMLElement {
  const href = fileUrl(id);
  if (/\.(png|jpe?g|gif)$/i.test(name)) {
    const picture = el("a", { href, target: "_blank" }, el("img", { src: href, alt: altText ?? title }));
    return el("figure", {}, el("figcaption", {}, title), picture);
  }
  const details = [...(title === name ? [] : [name]), sizeOf(sizeBytes)].join(" · ");
  return el(
    "a",
    { class: "download", href, download: name },
    el("strong", {}, title),
    el("span", { class: "quiet" }, details),
  );
}

/** The pieces of a message. As in Slack, its text shows only when it has no blocks. */
export function messageParts(message: SlackMessage, reader: Reader): DomPart[] {
  const { ts, blocks } = message;
  const time = postedAt(ts, reader.now);
  const parts: DomPart[] = blocks.map((block, index) => ({
    key: keyOf([index, block], reader),
    build: () => drawBlock(block, reader, (pressed) => press(message, pressed, reader)),
  }));
  if (parts.length === 0 && message.text) {
    const build = () => el("div", { class: "text" }, ...mrkdwn(message.text, reader));
    parts.push({ key: keyOf(message.text, reader), build });
  }
  return [
    { key: time, build: () => byline(message, time, reader) },
    ...parts,
    ...(message.files ?? []).map((file) => ({ key: file.id, build: () => drawFile(file) })),
  ];
}

/** Does what Slack does at a tap on a button of a message, as the person saw it. */
async function press(
  { ts, blocks }: SlackMessage,
  { confirm, action_id: actionId, value }: Button,
  reader: Reader,
): Promise<void> {
  if (confirm && !(await confirmed(confirm, reader))) return;
  await postToBot("click", { ts, blocks, userId: reader.id, actionId, value });
}
