import { mkdtempSync, rmSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { expect, it, onTestFinished } from "vitest";
import { MINUTE } from "../../physics/time.ts";
import { SandboxConsole } from "../../src/sandbox/console.ts";
import { cdmText } from "../cdm-builder.ts";
import { openConsole } from "./open-console.ts";

const opened = openConsole();

it.each([
  { name: "battery-drain", atMin: 0, hasCard: false },
  { name: "conjunction-on-call", atMin: 2, hasCard: true },
  { name: "slow-leak", atMin: 0, hasCard: true },
  { name: "weak-cells", atMin: 0, hasCard: true },
  { name: "blinded-tracker", atMin: 0, hasCard: true },
])("opens $name at minute $atMin", async ({ name, atMin, hasCard }) => {
  await opened.controls.startScenario(name);
  const { now, startedAt } = opened.controls.status();
  expect((now - startedAt) / MINUTE).toBe(atMin);
  expect(opened.sandbox.slack.messages().length > 0).toBe(hasCard);
});

it.each([
  [0, 0],
  [60, 1],
])("begins a run that follows one at speed %d at speed %d", async (before, after) => {
  opened.controls.setSpeed(before);
  await opened.controls.startScenario("battery-drain");
  expect(opened.controls.status().speed).toBe(after);
});

it("is still paused after a restart", () => {
  const dir = mkdtempSync(join(tmpdir(), "gonogo-console-"));
  onTestFinished(() => rmSync(dir, { recursive: true }));
  const restart = () => new SandboxConsole(opened.sandbox, { scenarios: new Map(), dir });
  restart().setSpeed(0);
  expect(restart().status().speed).toBe(0);
});

it.each([
  ["milk\neggs", "this is not a CDM", 0],
  ["CCSDS_OPM_VERS = 3.0", "this is a planned burn", 0],
  [cdmText().slice(0, 900), "line ", 1],
])(
  "says what a refused file is, and tells the channel only of a damaged CDM (%#)",
  async (text, said, posts) => {
    const { controls, sandbox } = opened;
    await controls.startScenario("battery-drain");
    expect(await controls.dropCdm(text)).toEqual({ ok: false, message: expect.stringContaining(said) });
    expect(sandbox.slack.messages()).toHaveLength(posts);
  },
);

async function adopt(changes) {
  const { controls, sandbox } = opened;
  await controls.startScenario("battery-drain");
  await controls.dropCdm(cdmText({ ourId: 70001, ourName: "PLOVER-2", ...changes }));
  await controls.takeOffer(controls.status().offers[0].id);
  return sandbox.slack.messages().filter(({ threadTs }) => !threadTs);
}

it("explains why an adopted vehicle's green has no card", async () => {
  expect(await adopt({ missM: 900 })).toEqual([]);
  expect(opened.controls.status().intro).toMatch(/is green for PLOVER-2: miss .* no card/);
});

it("shows the card of an adopted vehicle's yellow", async () => {
  expect(await adopt({ missM: 400 })).toMatchObject([{ text: expect.stringContaining("PLOVER-2") }]);
  expect(opened.controls.status().intro).not.toContain("green");
});
