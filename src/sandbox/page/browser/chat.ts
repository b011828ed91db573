import type { SlackMessage } from "../../slack/model.ts";
import type { Reader } from "./block-kit/mrkdwn.ts";
import { button, byId, type DomPart, el } from "./dom.ts";
import { messageParts } from "./message.ts";
import { MessageList } from "./message-list.ts";
import { warn } from "./notice.ts";
import { onPermalink } from "./permalink.ts";
import { post } from "./server.ts";

const channel = new MessageList(byId("channel"));
const thread = new MessageList(byId("thread"));

let shown: { messages: SlackMessage[]; reader: Reader } | undefined;
/** The tab that is showing, or that lies behind the open thread. */
let tab: "channel" | "home" = "channel";
let openTs: string | undefined;

export const openThreadTs = (): string | undefined => openTs;

const repliesTo = (ts: string): SlackMessage[] =>
  shown?.messages.filter(({ threadTs }) => threadTs === ts) ?? [];

function countReplies(replies: SlackMessage[]): string {
  const privateCount = replies.filter(({ onlyFor }) => onlyFor).length;
  const count = replies.length - privateCount;
  const labels = [
    count > 0 && `${count} ${count === 1 ? "reply" : "replies"}`,
    privateCount > 0 && `${privateCount} only for you`,
  ];
  return labels.filter(Boolean).join(" · ");
}

function threadLink({ ts, threadTs, onlyFor }: SlackMessage): DomPart[] {
  const label = threadTs ? "View thread" : countReplies(repliesTo(ts)) || "Reply";
  const build = () => button({ class: "thread-link" }, () => openThread(threadTs ?? ts), label);
  return onlyFor ? [] : [{ key: label, build }];
}

function replyRule({ ts }: SlackMessage): DomPart[] {
  const label = countReplies(repliesTo(ts));
  return label ? [{ key: label, build: () => el("p", { class: "rule quiet" }, label) }] : [];
}

function view(): "thread" | "home" | "channel" | "empty" {
  if (openTs) return "thread";
  return tab === "channel" && !shown?.messages.length ? "empty" : tab;
}

function draw(): void {
  if (!shown) return;
  const { messages, reader } = shown;
  byId("chat").dataset.view = view();
  byId("channel-tab").ariaSelected = String(tab === "channel");
  byId("home-tab").ariaSelected = String(tab === "home");
  byId<HTMLInputElement>("draft").placeholder = openTs ? "Reply" : "Message or /gonogo";
  channel.show(
    messages.filter(({ threadTs, broadcast }) => !threadTs || broadcast),
    (message) => [...messageParts(message, reader), ...threadLink(message)],
  );
  thread.show(
    messages.filter(({ ts, threadTs }) => openTs && (threadTs ?? ts) === openTs),
    (message) => [...messageParts(message, reader), ...replyRule(message)],
  );
}

function openThread(ts: string): void {
  openTs = ts;
  thread.clear();
  draw();
  byId("back").focus();
}

/** Tells the bot that the reader is looking at their Home tab, if they are, so that it draws it afresh. */
export function announceHome(): void {
  if (view() === "home") void post("home", { userId: shown?.reader.id });
}

/** Closes any thread and goes to a tab, where it was left. */
export function openTab(name: typeof tab): void {
  tab = name;
  openTs = undefined;
  draw();
  announceHome();
}

/** Forgets what is drawn, because the run or the reader has changed. */
export function clearChat(): void {
  channel.clear();
  thread.clear();
  byId("home").replaceChildren();
}

export function showChat(messages: SlackMessage[], reader: Reader): void {
  shown = { messages, reader };
  draw();
}

onPermalink((ts) => {
  const message = shown?.messages.find((each) => each.ts === ts);
  if (!message) return warn("That link is to a message of an earlier run.");
  if (message.threadTs) openThread(message.threadTs);
  else openTab("channel");
  (message.threadTs ? thread : channel).scrollTo(ts);
});

byId("channel-tab").addEventListener("click", () => openTab("channel"));
byId("home-tab").addEventListener("click", () => openTab("home"));
byId("back").addEventListener("click", () => {
  openTab(tab);
  byId(tab).focus();
});
