import { spawn } from "node:child_process";
import { once } from "node:events";
import { mkdtempSync, rmSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { createInterface } from "node:readline";
import type { Locator, Page } from "playwright-core";
import { expect, onTestFinished } from "vitest";
import { assetPath } from "../../src/assets.ts";
import { openPhone, screenshot } from "./phone.ts";

const TOKEN = "a-token-for-the-browser-tests";

/** Long enough to plan and fly a burn on a busy two-core machine. */
export const WHOLE_RUN_MS = 300_000;

/** Runs the built CLI in an empty folder and a bare environment, so that it finds no key to anything real. */
async function startSandbox(): Promise<string> {
  const cwd = mkdtempSync(join(tmpdir(), "gonogo-browser-"));
  const child = spawn(process.execPath, [assetPath("dist/src/cli/main.js"), "sandbox", "--port", "0"], {
    cwd,
    env: { GONOGO_API_TOKEN: TOKEN },
    stdio: ["ignore", "pipe", "inherit"],
  });
  const exited = once(child, "exit");
  onTestFinished(async () => {
    child.kill();
    await exited;
    rmSync(cwd, { recursive: true });
  });
  for await (const line of createInterface(child.stdout)) {
    const [url] = /http:\/\/127\.0\.0\.1:\d+/.exec(line) ?? [];
    if (url) return url;
  }
  throw new Error("The sandbox ended without printing its address.");
}

/** The whole sandbox on a phone, and what an engineer does with it. */
export class Engineer {
  readonly channel: Locator;
  readonly thread: Locator;
  readonly card: Locator;

  /** `name` starts the name of each screenshot. */
  static async opensSandbox(name: string): Promise<Engineer> {
    return new Engineer(await openPhone(await startSandbox()), name);
  }

  private constructor(
    readonly page: Page,
    private readonly name: string,
  ) {
    this.channel = page.getByRole("log", { name: "Channel" });
    this.thread = page.getByRole("log", { name: "Thread" });
    this.card = this.channel.getByRole("article").first();
  }

  /** Saves the screen, once any notification has left it. */
  async look(at: string): Promise<void> {
    await this.page.getByRole("status", { name: "Notification" }).waitFor({ state: "hidden" });
    await this.page.screenshot(screenshot(`${this.name}-${at}`));
  }

  /** Taps one of the sandbox's own controls, and waits until the bot has dealt with all that follows. */
  control(name: string | RegExp): Promise<void> {
    return this.#untilAnswered(() => this.page.getByRole("button", { name }).tap());
  }

  async drop(cdm: string): Promise<void> {
    const dataTransfer = await this.page.evaluateHandle((text) => {
      const transfer = new DataTransfer();
      transfer.items.add(new File([text], "warning.cdm"));
      return transfer;
    }, cdm);
    await this.#untilAnswered(() => this.page.dispatchEvent("body", "drop", { dataTransfer }));
    await this.card.waitFor();
  }

  /** Takes the sandbox's offer, and waits for the card that the adopted vehicle gets. */
  async adopt(vehicle: string): Promise<void> {
    await this.page.getByRole("button", { name: `Adopt ${vehicle} as a simulated copy` }).tap();
    await this.look("adopt");
    await this.control("Clear and begin");
    await this.card.getByRole("button", { name: "Approve burn" }).waitFor();
  }

  async become(label: string): Promise<void> {
    await this.page.getByLabel("You are").selectOption({ label });
    await this.card.waitFor();
  }

  /** Whether all of an element can be seen in the channel without scrolling. */
  async seesAtOnce(element: Locator): Promise<boolean> {
    const [box, pane] = [await element.boundingBox(), await this.channel.boundingBox()];
    return !!box && !!pane && box.y >= pane.y && box.y + box.height <= pane.y + pane.height;
  }

  /** Taps Approve and then confirms. Gives the question that was asked. */
  async approve(): Promise<string> {
    await this.card.getByRole("button", { name: "Approve burn" }).tap();
    const dialog = this.page.getByRole("alertdialog");
    const question = await dialog.innerText();
    await this.look("confirm");
    await dialog.getByRole("button", { name: "Approve" }).tap();
    return question;
  }

  /** Opens the card's thread and skips from event to event until the miss is checked. Gives the replies. */
  async followBurn(): Promise<string[]> {
    await this.card.getByRole("button", { name: /repl(y|ies)/ }).tap();
    while (!(await this.recordedEvents()).includes("MissPredicted")) await this.control("Next event");
    const replies = this.thread.locator("article:not(:first-child)");
    await replies.getByText("Miss distance checked").waitFor();
    return replies.allInnerTexts();
  }

  /** The types of the events in the record of the only incident, from the HTTP API. */
  async recordedEvents(): Promise<string[]> {
    const get = async (path: string) =>
      (
        await this.page.request.get(new URL(path, this.page.url()).href, {
          headers: { authorization: `Bearer ${TOKEN}` },
        })
      ).json();
    const { incidents } = await get("/v1/incidents");
    expect(incidents).toHaveLength(1);
    const { events } = await get(`/v1/incidents/${incidents[0].id}`);
    return events.map(({ type }: { type: string }) => type);
  }

  async #untilAnswered(act: () => Promise<void>): Promise<void> {
    const answered = this.page.waitForResponse((response) => response.request().method() === "POST");
    const [response] = await Promise.all([answered, act()]);
    expect(response.status(), await response.text()).toBe(200);
  }
}

const STAGES = /Authorised|Preheat commanded|Burn commanded|Burn flown|Miss distance checked/;

/** The stages of a burn that the replies announce, in order. */
export const stagesIn = (replies: string[]): string[] =>
  replies.flatMap((reply) => STAGES.exec(reply)?.[0] ?? []);

export const ONE_BURN = [
  "Authorised",
  "Preheat commanded",
  "Burn commanded",
  "Burn flown",
  "Miss distance checked",
];
