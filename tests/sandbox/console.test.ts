import { expect, it } from "vitest";
import { MINUTE } from "../../physics/time.ts";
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
