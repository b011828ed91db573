import { expect, it } from "vitest";
import { burnEnd, netDeltaVMps, scaleBurns } from "../../physics/avoidance/burn.ts";
import { MINUTE } from "../../physics/time.ts";
import { BURN } from "../../policy/fleet/actions.ts";
import { kestrel } from "../physics/avoidance/burn-cases.ts";
import { secondOpinion } from "../physics/probability/second-opinion.ts";
import { buttonsOf, controlRoom, ONCALL, T, words } from "./control-room.ts";

const room = controlRoom();
const TCA = T(600);
const MUNICH = { name: "Munich", latitudeDeg: 48, longitudeDeg: 11, altitudeM: 0, minElevationDeg: 5 };
const SVALBARD = { ...MUNICH, name: "Svalbard", latitudeDeg: 78, longitudeDeg: 15 };

async function offer(changes = {}, propulsion = {}, truth = undefined) {
  await room.begin({
    truth,
    edit(fleet, vehicle) {
      fleet.sky.catalogs = [];
      Object.assign(vehicle, { heater: undefined, ...changes });
      Object.assign(vehicle.propulsion, {
        thrustN: 0.001,
        minImpulseNs: 0,
        maxBurnMin: 20,
        restMin: 30,
        sunlitOnly: true,
        ...propulsion,
      });
      Object.assign(vehicle.avoidance, { plannedLeadMin: undefined, returnToSlot: true });
      Object.assign(vehicle.actions[BURN], { standing: undefined }).steps.preheat = undefined;
    },
  });
  return room.warn({ tca: TCA });
}

const eventsOf = async (id, type) =>
  (await room.sandbox.services.logs.eventsOf(id)).filter((event) => event.type === type);
const offered = async (id) => (await eventsOf(id, "Judged")).at(-1).proposal.option;
const minuteOf = (at) => (at - T(0)) / MINUTE;

it.each([
  ["on a constant link", {}, {}],
  ["over passes, with room for two", { stations: [SVALBARD, MUNICH] }, { maxLoaded: 2, thrustN: 0.0007 }],
])("flies an electric vehicle's burns on one approval %s", async (_, changes, propulsion) => {
  const id = await offer(changes, propulsion);
  const { burns } = await offered(id);
  expect(burns.length).toBeGreaterThan(2);
  expect(room.thread().map(words).join()).toMatch(/in \d burns.*Stopping the drift takes/);

  await room.tap("approve");

  await room.at(minuteOf(TCA) - 1);
  expect(room.sent()).toEqual(burns.map((_, index) => `burn_${index + 1}`));
  const flown = (await eventsOf(id, "BurnFlown")).map(({ burn }) => burn);
  expect(flown.map(({ startAt }) => startAt)).toEqual(burns.map(({ startAt }) => startAt));
  expect(secondOpinion(kestrel({ tca: TCA }), flown).pc2d).toBeLessThan(3.2e-6);
  expect(await eventsOf(id, "BurnFlown")).not.toContainEqual(expect.objectContaining({ unseen: true }));

  await room.at(minuteOf(TCA) + 5);
  const [{ outcome: back }] = await eventsOf(id, "ReturnPlanned");
  expect(netDeltaVMps([...flown, ...back.burns]).t).toBeCloseTo(0, 3);
  expect(back.burns[0].startAt).toBeGreaterThan(TCA + 4 * 60 * MINUTE);
  expect(room.said()).toContain(`It needs a go of its own, in ${back.incidentId}`);
  expect(room.sent()).toHaveLength(burns.length);
  const { verdict } = (await eventsOf(back.incidentId, "Judged")).at(-1);
  // With no catalogue, a planned burn has no orbit to predict passes from.
  expect(verdict.tier).toBe(changes.stations ? "refused" : "gated");
});

it("plans again from what flew when the second burn does not fire", async () => {
  const id = await offer({}, {}, { failing: ["burn_2"] });
  const { burns } = await offered(id);
  expect(room.thread().map(words).join()).toMatch(/In reserve if it fails to start: .* in \d burns/);
  await room.tap("approve");
  await room.at(minuteOf(burnEnd(burns[0])) + 5);
  expect(words(room.card())).toMatch(/1 of \d burns done. Stopping now would leave miss/);
  expect(words(room.card())).not.toContain("not checked against");
  await room.at(minuteOf(burnEnd(burns[1])) + 10);
  expect(buttonsOf(room.card())).toContain("approve");
  const topUp = (await offered(id)).burns;
  expect(topUp[0].startAt).toBeGreaterThan(burnEnd(burns[1]));
  expect(secondOpinion(kestrel({ tca: TCA }), [burns[0], ...topUp]).missM).toBeGreaterThan(1200);
  expect(room.said()).not.toContain("cannot act");

  room.sandbox.scenario.departures.failing.length = 0;
  await room.tap("approve");
  await room.at(minuteOf(TCA) - 1);
  const flown = (await eventsOf(id, "BurnFlown")).map(({ burn }) => burn.startAt);
  expect(flown).toEqual([burns[0], ...topUp].map(({ startAt }) => startAt));
  expect(room.said()).toMatch(/predicted\): miss 1\.2 km/);
});

it("pages when a weak first burn leaves the rest short, flies them on, and replaces them when asked", async () => {
  const id = await offer({}, {}, { thrustShare: 0.4 });
  const { burns } = await offered(id);
  await room.tap("approve");
  await room.at(minuteOf(burnEnd(burns[0])) + 5);

  const { planning, page } = (await eventsOf(id, "Planned")).at(-1);
  const weak = scaleBurns(burns, 0.4);
  expect(page).toContain(ONCALL);
  expect(planning.rest.ifContinued.missM).toBeCloseTo(secondOpinion(kestrel({ tca: TCA }), weak).missM, -1);
  expect(words(room.card())).toMatch(/remaining burns fall short.*delivered 40 %.*top-up/s);
  expect(await eventsOf(id, "Stopped")).toEqual([]);

  await room.tap("replace_rest");
  await room.at(minuteOf(burnEnd(burns[0])) + 10);
  expect(buttonsOf(room.card())).toContain("approve");
  const [{ burn: flown }] = await eventsOf(id, "BurnFlown");
  const topUp = (await offered(id)).burns;
  expect(secondOpinion(kestrel({ tca: TCA }), [flown, ...topUp]).pc2d).toBeLessThan(3.2e-6);
  expect(room.sent()).toEqual(["burn_1"]);
});

it("cancels the rest when a new message shows that it would do harm", async () => {
  const id = await offer();
  const { burns } = await offered(id);
  await room.tap("approve");
  const createdAt = burnEnd(burns[0]) + 8 * MINUTE;
  await room.at(minuteOf(createdAt));

  // The other object is now where the remaining burns would take us.
  const moved = (missM) => ({ tca: TCA, missM, sigmaScale: 3, hbrM: 20 });
  const missM = [700, -700].find((one) => secondOpinion(kestrel(moved(one)), burns.slice(1)).missM < 700);
  await room.warn({ ...moved(missM), messageId: "NEWER", createdAt, lastObservedFrom: createdAt - MINUTE });

  expect(room.said()).toMatch(/lapsed: the remaining burns would leave Pc at .*, and stopping leaves it at/);
  await room.at(minuteOf(burnEnd(burns[1])) + 5);
  expect(room.sent()).toEqual(["burn_1"]);
});

it("reads from recorded telemetry that a burn between two contacts did not fire", async () => {
  const contacts = [30, 585].map((minute) => ({ station: "Troll", from: T(minute), to: T(minute + 10) }));
  const id = await offer({ contacts }, { thrustN: 0.0007 }, { failing: ["burn_2"] });
  const { burns } = await offered(id);
  expect(burns.length).toBeGreaterThan(2);
  await room.tap("approve");
  await room.at(590);
  const flown = (await eventsOf(id, "BurnFlown")).map(({ burn }) => burn.startAt);
  expect(flown).toEqual(burns.toSpliced(1, 1).map(({ startAt }) => startAt));
});

it("pages when a late message that lacks the flown burns is red once they are added", async () => {
  const id = await offer();
  const { burns } = await offered(id);
  await room.tap("approve");
  await room.at(minuteOf(burnEnd(burns.at(-1))) + 10);
  await room.warn({ tca: TCA, messageId: "SAME", createdAt: T(3) });
  expect(await eventsOf(id, "MissPredicted")).toHaveLength(1);

  // The other object is now where the burns have taken us.
  const moved = [600, -600].map((missM) => ({ tca: TCA, missM, sigmaScale: 3, hbrM: 20 }));
  const nearer = moved.find((one) => secondOpinion(kestrel(one), burns).missM < 600);
  await room.warn({ ...nearer, messageId: "MOVED", createdAt: T(4) });
  const { outcome, page } = (await eventsOf(id, "MissPredicted")).at(-1);
  expect(outcome.pc).toBeGreaterThan(1e-4);
  expect(page).toContain(ONCALL);
});
