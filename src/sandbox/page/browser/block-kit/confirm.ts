import type { Confirm } from "../../../slack/blocks.ts";
import { button, byId, el } from "../dom.ts";
import { type Reader, textObject } from "./mrkdwn.ts";

const dialog = byId<HTMLDialogElement>("confirm");

export const cancelConfirm = (): void => dialog.close();

/** Shows a button's confirm dialog. Escape is a no, and the focus starts on the no. */
export function confirmed({ title, text, confirm, deny, style }: Confirm, reader: Reader): Promise<boolean> {
  dialog.returnValue = "";
  dialog.replaceChildren(
    el("h2", { id: "confirm-title" }, title.text),
    el("div", { id: "confirm-text", class: "dialog-body" }, textObject(text, reader)),
    el(
      "footer",
      {},
      button({ class: "button", autofocus: "" }, cancelConfirm, deny.text),
      button({ class: `button ${style ?? "primary"}` }, () => dialog.close("yes"), confirm.text),
    ),
  );
  dialog.showModal();
  return new Promise((resolve) => {
    dialog.addEventListener("close", () => resolve(dialog.returnValue === "yes"), { once: true });
  });
}
