import type { SlackMessage } from "../../slack/model.ts";
import { type DomPart, el, sync } from "./dom.ts";

const AT_END_PX = 40;

/** A scrolling list of messages that follows new ones unless the person has scrolled away to read. */
export class MessageList {
  #following = true;
  #scrolledToPx = 0;
  #newestTs?: string;

  constructor(private readonly list: HTMLElement) {
    list.addEventListener("scroll", () => {
      const atEnd = list.scrollHeight - list.scrollTop - list.clientHeight < AT_END_PX;
      this.#following = atEnd || (this.#following && list.scrollTop === this.#scrolledToPx);
    });
    // A picture takes up its room only once it has loaded.
    list.addEventListener("load", () => this.#follow(), { capture: true });
    new ResizeObserver(() => this.#follow()).observe(list);
  }

  clear(): void {
    this.list.replaceChildren();
    this.#following = true;
    this.#newestTs = undefined;
  }

  show(messages: SlackMessage[], partsOf: (message: SlackMessage) => DomPart[]): void {
    const article = ({ ts, onlyFor }: SlackMessage): DomPart => ({
      key: ts,
      build: () => el("article", { class: onlyFor ? "message ephemeral" : "message", "data-ts": ts }),
    });
    sync(this.list, messages.map(article));
    messages.forEach((message, index) => {
      const element = this.list.children[index];
      if (element) sync(element, partsOf(message));
    });

    const newest = messages.at(-1);
    if (newest?.ts === this.#newestTs) return;
    this.#newestTs = newest?.ts;
    // Nobody should have to look for what they have just written, or for the private answer to it.
    if (newest?.onlyFor || newest?.user) this.#following = true;
    this.#follow();
  }

  /** Brings a message to the top, and stays there. */
  scrollTo(ts: string): void {
    this.#following = false;
    this.list.scrollTop = this.list.querySelector<HTMLElement>(`[data-ts="${ts}"]`)?.offsetTop ?? 0;
  }

  /** Shows the newest message: from its top, if it is taller than the screen. */
  #follow(): void {
    const newest = this.list.lastElementChild;
    if (!this.#following || !(newest instanceof HTMLElement)) return;
    this.list.scrollTop = newest.offsetTop;
    this.#scrolledToPx = this.list.scrollTop;
  }
}
