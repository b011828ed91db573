import { expect, it } from "vitest";
import { applyBurns, type Burn } from "../../../physics/avoidance/burn.ts";
import { listRescreenGaps } from "../../../physics/avoidance/side-effects.ts";
import type { ElementSet } from "../../../physics/formats/element-set.ts";
import { readOem } from "../../../physics/formats/oem/read.ts";
import type { State } from "../../../physics/orbit/frames.ts";
import { fromRtn } from "../../../physics/orbit/propagate.ts";
import { add, norm, subtract } from "../../../physics/orbit/vector.ts";
import { burnedTracks } from "../../../physics/screening/burned-track.ts";
import { type RescreenRequest, rescreen } from "../../../physics/screening/rescreen.ts";
import { DAY, HOUR, type Instant, MINUTE } from "../../../physics/time.ts";
import { assetPath } from "../../../src/assets.ts";
import { readCatalog } from "../../../src/catalog/read.ts";
import { catalogWith, crossing, elementSet, elementSetThrough } from "../../catalog-builder.ts";
import { buildOem } from "../../oem-builder.ts";
import { START } from "./skies.ts";

const OURS = elementSet({ id: 1, epoch: START, eccentricity: 0.002 });
const BYSTANDER = elementSet({ id: 9, epoch: START, revolutionsPerDay: 13 });
const REQUEST: RescreenRequest = { ourId: 1, except: [], companions: [], hbrM: 6, now: START, freshDays: 3 };

const burnOf = (t: number, durationS = 0): Burn => ({
  startAt: START + HOUR,
  durationS,
  deltaVMps: { r: 0, t, n: 0 },
});
const stateOf = (set: ElementSet, at: Instant): State =>
  catalogWith(set).stateAt(set.id, at) ?? expect.unreachable();

/** Our state after an impulse, by another route: a new element set fitted to the state just after it. */
function refitted({ startAt, deltaVMps }: Burn, at: Instant, set = OURS): State {
  const before = stateOf(set, startAt);
  const after = { ...before, velocityMps: add(before.velocityMps, fromRtn(deltaVMps, before)) };
  return stateOf(elementSetThrough(after, startAt, { id: 1, epoch: set.epoch }), at);
}

function approaches(sets: ElementSet[], burns: Burn[], changes: Partial<RescreenRequest> = {}) {
  const result = rescreen(
    catalogWith(OURS, BYSTANDER, ...sets),
    { ...REQUEST, ...changes },
    burns.map((burn) => [burn]),
  );
  return result.status === "screened" ? result.byManoeuvre : expect.unreachable(result.reason);
}

const thirdObject = (burn: Burn, at: Instant, id = 2) =>
  elementSetThrough(crossing(refitted(burn, at)), at, { id, name: "THIRD", epoch: START });

it("finds a red approach for the burn that meets a third object, and none for the opposite burn", () => {
  const tca = START + 20 * HOUR;
  const [meeting, opposite] = approaches([thirdObject(burnOf(0.2), tca)], [burnOf(0.2), burnOf(-0.2)]);
  const hit = meeting.find((approach) => Math.abs(approach.tca - tca) < 100);
  expect(hit).toMatchObject({ id: 2, name: "THIRD" });
  expect(hit?.missM).toBeLessThan(100);
  expect(hit?.pc).toBeGreaterThan(1e-4);
  expect(opposite.filter((approach) => Math.abs(approach.tca - tca) < 20 * MINUTE)).toEqual([]);
});

it("looks 7 days ahead and no further", () => {
  const burn = burnOf(-0.5);
  const [inside, outside] = [burn.startAt + 7 * DAY - MINUTE, burn.startAt + 7 * DAY + MINUTE];
  const [found] = approaches([thirdObject(burn, inside), thirdObject(burn, outside, 3)], [burn]);
  expect(found.filter(({ tca }) => tca > inside - MINUTE).map(({ id }) => id)).toEqual([2]);
});

it("leaves out companions and the pass that a CDM covers, but not another pass of that object", () => {
  const [burn, tca] = [burnOf(0.1), START + 5 * HOUR];
  const count = (changes: Partial<RescreenRequest>) =>
    approaches([thirdObject(burn, tca)], [burn], changes)[0].filter(
      (pass) => Math.abs(pass.tca - tca) < MINUTE,
    ).length;
  expect(count({ except: [{ id: 2, tca: tca + 20_000 }] })).toBe(0);
  expect(
    count({
      except: [
        { id: 2, tca: tca - 47 * MINUTE },
        { id: 3, tca },
      ],
    }),
  ).toBe(1);
  expect(count({ companions: [2] })).toBe(0);
});

it.each([
  ["low", OURS],
  ["eccentric", { ...OURS, revolutionsPerDay: 11, eccentricity: 0.15, inclinationDeg: 40 }],
])("agrees with a refitted element set for a week in a %s orbit, to a part in 500", (_, set) => {
  const burn = { ...burnOf(0), deltaVMps: { r: 0.2, t: 0.4, n: -0.3 } };
  const [track] = burnedTracks(catalogWith(set).objects[0], [[burnOf(0)], [burn]], 7 * DAY)?.slice(1) ?? [];
  for (const at of [0.1, 1, 3.3, 7].map((days) => burn.startAt + days * DAY)) {
    const expected = refitted(burn, at, set).positionM;
    const errorM = norm(subtract(track.stateAt(at)?.positionM ?? [0, 0, 0], expected));
    expect(errorM).toBeLessThan(norm(subtract(stateOf(set, at).positionM, expected)) / 500);
  }
});

it("agrees with the planner during and after a long burn", () => {
  const burn = burnOf(0.3, 9000);
  const [track] = burnedTracks(catalogWith(OURS).objects[0], [[burn]], DAY) ?? [];
  for (const tca of [burn.startAt + HOUR, burn.startAt + 5 * HOUR]) {
    const ours = { ...stateOf(OURS, tca), covarianceRtn: [] };
    const after = applyBurns({ tca, ours, other: { ...ours, ...crossing(ours) }, hbrM: 1 }, [burn]);
    expect(
      norm(subtract(track.stateAt(after.tca)?.positionM ?? [0, 0, 0], after.ours.positionM)),
    ).toBeLessThan(20);
  }
});

it.each([
  ["our vehicle (1) is not in the catalogue", [BYSTANDER], {}],
  ["the catalogue holds no other objects", [OURS], {}],
  ["the catalogue holds no other objects", [OURS, BYSTANDER], { companions: [9] }],
  ["the catalogue is 4.0 days old", [OURS, { ...BYSTANDER, epoch: START - 4 * DAY }], {}],
  ["the catalogue is 9.0 days ahead", [OURS, BYSTANDER], { now: START - 9 * DAY }],
  ["our element set is 3.5 days old", [{ ...OURS, epoch: START - 3.5 * DAY }, BYSTANDER], {}],
  ["our element set predates our last burn", [OURS, BYSTANDER], { ourEpochAfter: START + 1 }],
  [
    "our element set decays within 7 days of the burn",
    [{ ...OURS, revolutionsPerDay: 16.2, bstar: 0.01 }, BYSTANDER],
    {},
  ],
])("does not screen when %s", (reason, sets, changes) => {
  const result = rescreen(catalogWith(...sets), { ...REQUEST, ...changes }, [[burnOf(0.1)]]);
  expect(result).toEqual({ status: "not_screened", reason });
});

it("clears burns either way against the sample catalogue", async () => {
  const catalog = await readCatalog([assetPath("fixtures/scenarios/conjunction/catalog.tle")]);
  const except = [{ id: 58321, tca: START + 2 * HOUR }];
  const burns = [-0.16, 0.05, 0.16].map((t) => ({ ...burnOf(t, 5), startAt: START + 75 * MINUTE }));
  expect(
    rescreen(
      catalog,
      { ...REQUEST, ourId: 99001, except, kp: 2 },
      burns.map((burn) => [burn]),
    ),
  ).toEqual({
    status: "screened",
    byManoeuvre: [[], [], []],
  });
});

it("flies a burn on our own ephemeris, and on the element set from where that stops", () => {
  const burn = burnOf(0.2);
  const [early, late] = [START + 20 * HOUR, START + 4 * DAY];
  const ephemerisOf = (days: number) => {
    const catalog = catalogWith(OURS);
    return readOem(
      buildOem([
        { from: START, to: START + days * DAY, stepMs: 4 * MINUTE, stateAt: (at) => catalog.stateAt(1, at) },
      ]),
    );
  };
  const [short, long] = [ephemerisOf(2), ephemerisOf(7.1)];
  const others = [BYSTANDER, thirdObject(burn, early), thirdObject(burn, late, 3)];
  const met = (sets: ElementSet[], ephemeris) => {
    const result = rescreen(catalogWith(...sets), { ...REQUEST, ephemeris }, [[burn]]);
    if (result.status !== "screened") return result.reason;
    return result.byManoeuvre[0]
      .filter(({ missM, tca }) => missM < 500 && [early, late].some((at) => Math.abs(tca - at) < 200))
      .map(({ id }) => id);
  };
  expect(met(others, long)).toEqual([2, 3]);
  expect(met([OURS, ...others], short)).toEqual([2, 3]);
  expect(met(others, short)).toBe(
    "our ephemeris does not cover 7 days from the burn, and our vehicle (1) is not in the catalogue",
  );
});

it("says which damaged entries and what unknown space weather it could not allow for", () => {
  const burn = burnOf(0.1);
  const damaged = (id?: number) => ({ id, where: "line 1", reason: "bad checksum" });
  const catalog = catalogWith(OURS, BYSTANDER, thirdObject(burn, START + DAY));
  // Object 9 has another entry that is whole, and 7 flies with the vehicle.
  const leftOut = [damaged(5), damaged(5), damaged(), damaged(9), damaged(7)];
  const gapsOf = (one, changes) => {
    const { byManoeuvre, ...found } = rescreen(one, { ...REQUEST, companions: [7], ...changes }, [[burn]]);
    return listRescreenGaps({ ...found, approaches: byManoeuvre[0] });
  };
  expect(gapsOf({ ...catalog, leftOut }, { kp: 2 })).toEqual([
    "2 damaged catalogue entries were not screened",
  ]);
  expect(gapsOf(catalog, {})).toEqual([expect.stringContaining("Kp is unknown")]);
  expect(gapsOf(catalog, { kp: 0 })).toEqual([]);
  expect(gapsOf(catalogWith(OURS, BYSTANDER), {})).toEqual([]);
});
