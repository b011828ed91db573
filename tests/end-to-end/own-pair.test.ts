import { expect, test } from "vitest";
import { iso } from "../../physics/time.ts";
import { buttonsOf, controlRoom, T, words } from "./control-room.ts";

const room = controlRoom();

const PAIR = { otherId: 99002, otherName: "KESTREL-2", manoeuvrable: true };

const begin = (edit) =>
  room.begin({
    edit: (fleet, first) => {
      fleet.vehicles.push({ ...structuredClone(first), name: "KESTREL-2", catalogId: 99002 });
      edit(...fleet.vehicles);
    },
  });
const withTenthOfBudget = ({ propulsion }) =>
  Object.assign(propulsion, { budgetMps: propulsion.budgetMps / 10 });

test("both orderings, sent at once, are one incident, in which only the cheaper vehicle burns", async () => {
  await begin(withTenthOfBudget);
  const ids = await Promise.all([room.warn(PAIR), room.warn({ ...PAIR, messageId: "mirror", swap: true })]);
  expect(ids).toEqual(["KESTREL-2-0001", "KESTREL-2-0001"]);
  expect((await room.http("GET", "/v1/incidents")).json.incidents.map(({ id }) => id)).toEqual([ids[0]]);
  expect(words(room.card())).toContain("Only KESTREL-2 moves");
  expect(room.thread().map(words).join()).toMatch(/KESTREL-2 needed .* m\/s.*KESTREL-1 needed .* m\/s/);
  expect(buttonsOf(room.card())).not.toContain("we_move");

  await room.tap("approve");
  await room.at(121);
  expect(room.cards()).toHaveLength(1);
  expect(room.sent()).toEqual(["preheat", "burn"]);
  const { events } = await room.incident("KESTREL-1-0001");
  expect(events.filter(({ type, page }) => page || type === "Judged")).toEqual([]);
});

test("the choice is made at the first card, and holds when the costs change", async () => {
  await begin(withTenthOfBudget);
  await room.warn({ ...PAIR, missM: 1000, createdAt: T(0) });
  expect(room.cards()).toEqual([]);
  const id = await room.warn({ ...PAIR, messageId: "2" });
  expect(id).toBe("KESTREL-2-0001");
  await room.restart({ edit: (fleet) => Object.assign(fleet.vehicles[0].propulsion, { budgetMps: 1000 }) });
  expect(await room.warn({ ...PAIR, messageId: "3", createdAt: T(3), swap: true })).toBe(id);
  expect(room.cards()).toHaveLength(1);
});

test("a vehicle that the rules would not let burn is passed over, however much it has left, and nothing is auto", async () => {
  await room.begin({
    edit: (fleet, first) => {
      fleet.vehicles.push({ ...structuredClone(first), name: "KESTREL-2", catalogId: 99002 });
      withTenthOfBudget(fleet.vehicles[1]);
      first.blackouts = [{ from: T(0), to: T(200), reason: "imaging" }];
      fleet.rota.dated[0].from = T(500);
    },
  });
  const id = await room.warn(PAIR);
  expect(await room.incident(id)).toMatchObject({ id: "KESTREL-2-0001", tier: "gated" });
  expect(room.thread().map(words).join()).toContain("KESTREL-1 had no move");
});

test("a planned burn of the vehicle that holds still is checked against the approach", async () => {
  await begin(withTenthOfBudget);
  await room.warn(PAIR);
  const burns = [{ startAt: iso(T(75)), deltaVMps: { r: 0, t: 0.02, n: 0 } }];
  await room.http("POST", "/v1/burns", { id: "SK-1", vehicle: "KESTREL-1", name: "Station-keeping", burns });
  expect(words(room.card(1))).toContain("KESTREL-1-0001");
});
