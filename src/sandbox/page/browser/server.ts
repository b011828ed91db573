import type { EventAck } from "../../slack/model.ts";
import type { Snapshot } from "../snapshot.ts";
import { byId } from "./dom.ts";
import { clearNotice, warn } from "./notice.ts";

export const NOT_ACKED = "Gonogo did not answer within 3 seconds. Check the card before you try again.";

/** Posts an action. If it fails, the reason goes to `onFailure` and the result is undefined. */
export async function post<Reply>(
  action: string,
  body: object,
  onFailure = warn,
): Promise<Reply | undefined> {
  clearNotice();
  const isFile = body instanceof Blob;
  try {
    const response = await fetch(`/sandbox/${action}`, {
      method: "POST",
      headers: { "content-type": isFile ? "application/octet-stream" : "application/json" },
      body: isFile ? body : JSON.stringify(body),
    });
    const reply = await response.json();
    if (response.ok) return reply;
    onFailure(reply.message);
  } catch {
    onFailure("That did not reach the sandbox. Is it still running?");
  }
  return undefined;
}

/** Posts something that the bot must acknowledge, and warns if it does not. */
export async function postToBot(
  action: "click" | "home-click" | "modal-click" | "command",
  body: object,
): Promise<void> {
  const delivery = await post<EventAck>(action, body);
  if (delivery && !delivery.acked) warn(NOT_ACKED);
}

/** Makes a control run `work`, and ignore further presses until that is done. */
export function onPress(control: HTMLElement, work: () => Promise<unknown>): HTMLElement {
  control.addEventListener("click", async () => {
    if (control.ariaDisabled) return;
    control.ariaDisabled = "true";
    await work();
    control.ariaDisabled = null;
  });
  return control;
}

let events: EventSource | undefined;

/** Follows what one person sees, in place of whoever was followed before. The browser reconnects itself. */
export function watch(userId: string, onSnapshot: (snapshot: Snapshot) => void): void {
  events?.close();
  events = new EventSource(`/sandbox/events?user=${encodeURIComponent(userId)}`);
  events.addEventListener("message", ({ data }) => {
    byId("offline").hidden = true;
    onSnapshot(JSON.parse(data));
  });
  events.addEventListener("error", () => {
    byId("offline").hidden = false;
  });
}
