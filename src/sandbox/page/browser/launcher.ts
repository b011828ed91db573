import type { SandboxStatus } from "../controls.ts";
import { confirmed } from "./block-kit/confirm.ts";
import type { Reader } from "./block-kit/mrkdwn.ts";
import { byId, el, sync } from "./dom.ts";
import { inform, warn } from "./notice.ts";
import { onPress, post } from "./server.ts";
import { MAX_UPLOAD_BYTES, TOO_LARGE } from "./upload-limit.ts";

const dialog = byId<HTMLDialogElement>("start");
const launcher = byId("launcher");
const fileInput = byId<HTMLInputElement>("cdm-file");
const welcome = byId("intro").textContent;

const plain = (text: string) => ({ type: "plain_text" as const, text });

function scenarioButton({ name, title, summary }: SandboxStatus["scenarios"][number]): HTMLElement {
  const attributes = {
    type: "button",
    class: "choice",
    "aria-label": `Start ${title}`,
    "aria-description": summary,
  };
  return onPress(
    el("button", attributes, el("strong", {}, title), el("span", { class: "quiet" }, summary)),
    () => {
      dialog.close();
      return post("scenario", { name });
    },
  );
}

function offerButton({ id, label }: SandboxStatus["offers"][number], reader: Reader): HTMLElement {
  const warning = {
    title: plain("Clear this run?"),
    text: plain(
      `${label}: this begins a fresh run, from that vehicle's first message. The channel and every incident so far are cleared.`,
    ),
    confirm: plain("Clear and begin"),
    deny: plain("Keep this run"),
    style: "danger" as const,
  };
  return onPress(el("button", { type: "button", class: "offer" }, label), async () => {
    if (await confirmed(warning, reader)) await post("offer", { id });
  });
}

/** The ways to begin: scenarios, and whatever the sandbox offers just now. */
export function showLauncher({ intro, scenarios, offers }: SandboxStatus, reader: Reader): void {
  byId("intro").textContent = intro || welcome;
  sync(
    byId("scenarios"),
    scenarios.map((scenario) => ({ key: JSON.stringify(scenario), build: () => scenarioButton(scenario) })),
  );
  sync(
    byId("offers"),
    offers.map((offer) => ({ key: JSON.stringify(offer), build: () => offerButton(offer, reader) })),
  );
}

/** Sends the files in turn, and stops at the first that is refused so that its reason stays on screen. */
async function sendCdms(files: File[]): Promise<void> {
  dialog.close();
  for (const file of files) {
    const refuse = (reason: string) => warn(`${file.name}: ${reason}`);
    if (file.size > MAX_UPLOAD_BYTES) return refuse(TOO_LARGE);
    const result = await post<{ ok: boolean; message: string }>("cdm", file, refuse);
    if (!result) return;
    if (!result.ok) return refuse(result.message);
    inform(result.message);
  }
}

// One launcher serves both the empty channel and the dialog.
byId("open-start").addEventListener("click", () => {
  byId("start-body").append(launcher);
  dialog.showModal();
});
byId("close-start").addEventListener("click", () => dialog.close());
dialog.addEventListener("close", () => byId("empty").append(launcher));

fileInput.addEventListener("change", async () => {
  await sendCdms([...(fileInput.files ?? [])]);
  fileInput.value = "";
});

document.addEventListener("dragover", (event) => {
  if (!event.dataTransfer?.types.includes("Files")) return;
  event.preventDefault();
  byId("drop").hidden = false;
});
document.addEventListener("dragleave", (event) => {
  if (!event.relatedTarget) byId("drop").hidden = true;
});
document.addEventListener("drop", (event) => {
  byId("drop").hidden = true;
  if (!event.dataTransfer?.files.length) return;
  event.preventDefault();
  void sendCdms([...event.dataTransfer.files]);
});
