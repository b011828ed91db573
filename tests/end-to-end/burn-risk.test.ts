import { expect, test } from "vitest";
import { listBurnsToWeigh } from "../../policy/conjunction/burn-risk.ts";
import { given } from "../policy/incident/timeline.ts";
import { controlRoom, T, words } from "./control-room.ts";

const room = controlRoom();

const withTrim = (deltaVMps) => (_, vehicle) => {
  vehicle.schedule = [{ name: "trim", from: T(30), to: T(31), deltaVMps, powerW: 0, sheddable: false }];
};

// In the two hours before closest approach 1 mm/s moves the vehicle by some 20 m, and 0.3 m/s by kilometres.
test("a green message gets a card, and no page, once a burn that it may lack could make it red", async () => {
  await room.begin({ edit: withTrim(0.001) });
  const id = await room.warn({ missM: 900 });
  expect(room.cards()).toEqual([]);
  await room.slash("burn kestrel-1 0.3");
  expect(words(room.card(1))).toMatch(/could be red.*the burn of 0\.30? m\/s/s);
  expect(words(room.card(1))).not.toContain("No burn is needed");

  await room.at(20);
  await room.warn({ missM: 900, messageId: "tracked", createdAt: T(20), lastObservedFrom: T(15) });
  expect(words(room.card(1))).toContain("the risk has cleared");
  expect((await room.incident(id)).events.filter(({ page }) => page)).toEqual([]);
});

test("a message on our own ephemeris answers for the burns that are scheduled", () => {
  const weighed = (ephemerides) =>
    listBurnsToWeigh(given(withTrim(0.3)).warn({ level: "green", ephemerides }).context);
  expect(weighed({ ours: false })).toHaveLength(1);
  expect(weighed({ ours: true })).toEqual([]);
});
