import { expect, test } from "vitest";
import { chosenLink } from "../../src/links/links.ts";
import { cosmosStandIn, PASSWORD } from "../links/cosmos-stand-in.ts";
import { vehicleWith } from "../telemetry/vehicle.ts";
import { controlRoom, T } from "./control-room.ts";

const room = controlRoom();

test("through COSMOS a hazardous burn is not forced, its preheat is undone, and a red limit gets a card", async () => {
  const now = () => room.sandbox.now;
  const cosmos = await cosmosStandIn(now);
  const sources = { bedTempC: "ADCS TEMP", heaterOn: "ADCS SAFE" };
  const vehicle = vehicleWith(undefined, sources, {
    name: "KESTREL-1",
    link: { kind: "cosmos", target: "EP3" },
  });
  const { link } = chosenLink(vehicle, { COSMOS_URL: cosmos.url, COSMOS_PASSWORD: PASSWORD }, now);
  // Limits are read every ten seconds, which would be most of the work of an hour.
  await room.begin({ linking: () => ({ ...link, alarms: undefined }) });
  await room.warn();
  await room.tap("approve");
  await room.at(69);
  cosmos.receive(T(69), { TEMP: 320, SAFE: 1 });
  await room.at(71);
  expect(room.said()).toContain("COSMOS marks it hazardous");
  expect(cosmos.uplinked.map(({ name }) => name)).toEqual(["CATBED_HEATER_ON", "CATBED_HEATER_OFF"]);

  cosmos.changeLimits("WHEEL", "RED_HIGH");
  await room.restart({ at: 71, linking: () => link });
  await room.at(72);
  expect(room.cards().filter(({ text }) => text.includes("EP3 ADCS WHEEL is RED_HIGH"))).toHaveLength(1);
});
