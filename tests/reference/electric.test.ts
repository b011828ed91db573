import { readFileSync } from "node:fs";
import { expect, it } from "vitest";
import { burnEnd } from "../../physics/avoidance/burn.ts";
import { HOUR, MINUTE } from "../../physics/time.ts";
import { withVersion } from "../../src/fleet/read.ts";
import { readScenario } from "../../src/sandbox/scenario.ts";
import { controlRoom } from "../end-to-end/control-room.ts";
import { secondOpinion } from "../physics/probability/second-opinion.ts";
import { path, red } from "./red-messages.ts";

const room = controlRoom();
const TARGET_PC = 3.2e-6;

/** A real message, played a day ahead for EP-3 under its vehicle's number, with a contact booked every 95 minutes. */
async function play(name, massKg, failing = []) {
  const { file, catalogId, conjunction } = red.find((one) => one.name.startsWith(name));
  const sample = await readScenario("electric");
  const startsAt = Math.floor(conjunction.tca / HOUR - 24) * HOUR;
  const contacts = Array.from({ length: 16 }, (_, index) => {
    const from = startsAt + (30 + 95 * index) * MINUTE;
    return { station: "Svalbard", from, to: from + 9 * MINUTE };
  });
  const model = sample.fleet.vehicles.find((one) => one.name === "EP-3");
  const vehicle = { ...model, catalogId, massKg, contacts, radiusM: undefined, runbooks: undefined };
  const fleet = withVersion({
    ...sample.fleet,
    vehicles: [vehicle],
    sky: { ...sample.fleet.sky, catalogs: [] },
  });
  const cues = [{ at: startsAt, cdm: readFileSync(path(file), "utf8") }];
  const departures = { ...sample.departures, failing };
  await room.sandbox.start({ ...sample, startsAt, endsAt: conjunction.tca, fleet, cues, departures });
  await room.sandbox.advanceTo(startsAt + 5 * MINUTE);
  const ofType = async (type) =>
    (await room.sandbox.services.logs.eventsOf("EP-3-0001")).filter((event) => event.type === type);
  const isBooked = ({ sentAt, arrivesAt }) =>
    contacts.some(({ from, to }) => from <= sentAt && arrivesAt <= to);
  /** Runs on past closest approach, and gives the burns that flew. */
  async function finish() {
    await room.sandbox.advanceTo(conjunction.tca + HOUR);
    expect(room.sandbox.uplinked.every(isBooked)).toBe(true);
    const flown = await ofType("BurnFlown");
    expect(flown.filter(({ unseen }) => unseen)).toEqual([]);
    expect(
      secondOpinion(
        conjunction,
        flown.map(({ burn }) => burn),
      ).pc2d,
    ).toBeLessThan(TARGET_PC);
    return flown.map(({ burn }) => burn.startAt);
  }
  const offered = async () => (await ofType("Judged")).at(-1).proposal.option.burns;
  return { ofType, offered, finish };
}

const startsOf = (burns) => burns.map(({ startAt }) => startAt);

it("takes a real warning for an electric vehicle to three burns, loaded in booked contacts and verified", async () => {
  const { ofType, offered, finish } = await play("000020580", 400);
  const burns = await offered();
  await room.tap("approve");
  expect(await finish()).toEqual(startsOf(burns));
  expect(room.sent()).toEqual(["burn_1", "burn_2", "burn_3"]);
  expect(await ofType("CommandLoaded")).toHaveLength(3);
  expect(room.card().text).toContain("miss distance checked");
});

it("tops another up from what flew when its second burn fails", async () => {
  const { ofType, offered, finish } = await play("000028485", 150, ["burn_2"]);
  const burns = await offered();
  expect(burns).toHaveLength(3);
  await room.tap("approve");
  await room.sandbox.advanceTo(burnEnd(burns[1]) + HOUR);
  expect(room.said()).toContain("Burn 2 did not work");
  expect((await ofType("CommandOverdue")).filter(({ page }) => page)).toHaveLength(1);

  room.sandbox.scenario.departures.failing.length = 0;
  const topUp = await offered();
  await room.tap("approve");
  expect(await finish()).toEqual(startsOf([burns[0], ...topUp]));
});
