import { expect, test } from "vitest";
import { readScenario, scenarioNames } from "../../src/sandbox/scenario.ts";
import { expectPlainCard } from "../views/plain-card.ts";
import { buttonsOf, controlRoom, ONCALL, words } from "./control-room.ts";

const room = controlRoom();

const modalShown = () => JSON.stringify(room.sandbox.slack.modalOf(ONCALL).blocks);

// Nothing is raised in this one until somebody writes a flight rule.
const SCENARIOS = (await scenarioNames()).filter((name) => name !== "battery-drain");

test.each(SCENARIOS)("the cards of %s are plain, before the go and after it", async (name) => {
  const scenario = await readScenario(name);
  await room.sandbox.start(scenario);
  await room.sandbox.advanceTo(scenario.startsAt + 5 * 60_000);
  expect(room.cards()).not.toEqual([]);
  room.cards().forEach(expectPlainCard);
  for (const card of room.cards().filter((one) => buttonsOf(one).includes("approve")))
    await room.tap("approve", { on: card });
  room.cards().forEach(expectPlainCard);
});

test("a card names the pass that sets its deadline, and leaves the method and the reserve to the thread", async () => {
  await room.sandbox.start(await readScenario("electric"));
  await room.at(3);
  // The scenario books Troll from T+183.
  expect(words(room.card())).toMatch(/Decide by 06:03 UTC.*before the Troll pass.*3 burns.*in sunlight/);
  expect(room.thread().map(words).join()).toMatch(/Onboard inhibit.*In reserve.*curvilinear, radius 19\.6 m/);
});

test("buttons past the fourth are under Other options, which answers a tap in place", async () => {
  await room.begin();
  await room.warn({ manoeuvrable: true });
  expect(buttonsOf(room.card())).toEqual(["approve", "reject", "options", "on_it"]);
  expect(words(room.card())).toContain("Under Other options: Agreed: we move · Agreed: they move");
  await room.tapOther("we_move");
  expect(modalShown()).toContain("Recorded.");
  expect(words(room.card())).toContain("Agreed with the other operator: we move");
});

test("the charts follow the chosen burn, there and back, and name it", async () => {
  await room.begin();
  await room.warn();
  for (const kind of ["latest", "planned"]) {
    await room.tap("options");
    await room.fill(kind);
  }
  await room.tap("approve");
  const burnsIn = (title) =>
    room
      .files()
      .flatMap((file) => (file.title.startsWith(title) ? /at 12 Jan (\S+)/.exec(file.title)[1] : []));
  const [planned, latest] = burnsIn("Deadlines");
  expect([planned, latest > planned]).toEqual(["04:15", true]);
  expect(burnsIn("Deadlines")).toEqual([planned, latest, planned]);
  expect(burnsIn("The encounter plane")).toEqual([planned, latest, planned]);
});
