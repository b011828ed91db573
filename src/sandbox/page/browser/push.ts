import type { SlackMessage } from "../../slack/model.ts";
import { mrkdwn, type Reader } from "./block-kit/mrkdwn.ts";
import { byId, el } from "./dom.ts";

const SHOWN_FOR_MS = 5000;

const banner = byId("push");
let timer: number | undefined;

function mentions({ text, blocks, onlyFor }: SlackMessage, userId: string): boolean {
  const content = JSON.stringify([text, blocks]);
  const forms = [`<@${userId}>`, `"user_id":"${userId}"`, "<!here>", "<!channel>"];
  return !onlyFor && forms.some((form) => content.includes(form));
}

export function hidePush(): void {
  banner.hidden = true;
}

/** Shows what a phone would show for the last of these new messages that mentions the reader. */
export function pushFor(arrived: SlackMessage[], reader: Reader): void {
  const message = arrived.findLast((each) => mentions(each, reader.id));
  if (!message) return;
  byId("push-text").textContent = el("div", {}, ...mrkdwn(message.text, reader)).textContent;
  banner.hidden = false;
  clearTimeout(timer);
  timer = setTimeout(hidePush, SHOWN_FOR_MS);
}
