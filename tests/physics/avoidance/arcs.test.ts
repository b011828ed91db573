import fc from "fast-check";
import { describe, expect, it } from "vitest";
import {
  applyBurns,
  type Burn,
  burnEnd,
  manoeuvreSpan,
  scaleBurns,
  totalDeltaVMps,
} from "../../../physics/avoidance/burn.ts";
import { type BurnLimits, findFlyableBurns, withSunlight } from "../../../physics/avoidance/burn-limits.ts";
import { planTopUp } from "../../../physics/avoidance/top-up.ts";
import { writeOem } from "../../../physics/formats/oem.ts";
import { writeOpm } from "../../../physics/formats/opm.ts";
import { norm, subtract } from "../../../physics/orbit/vector.ts";
import { burnedTracks } from "../../../physics/screening/burned-track.ts";
import { DAY, HOUR, MINUTE, overlaps, SECOND } from "../../../physics/time.ts";
import { catalogWith, crossing } from "../../catalog-builder.ts";
import { secondOpinion, sunlightCheck } from "../probability/second-opinion.ts";
import { kestrel, planBurns } from "./burn-cases.ts";
import { pairOf } from "./other-traffic.ts";

const TARGET_PC = 3.2e-6;
const scenario = kestrel();
const { tca } = scenario;
const LOADING = { uplinkS: 60, leadS: 300, decisionS: 600 };
const ELECTRIC: BurnLimits = {
  earliestStartAt: tca - 12 * HOUR,
  keepOut: [],
  accelerationMps2: 1e-5,
  maxDurationS: 1200,
  restS: 1800,
  sunlitOnly: true,
  loading: LOADING,
  minDeltaVMps: 0,
  maxDeltaVMps: 1,
  targetPc: TARGET_PC,
  leastMissM: 3000,
  lateS: 0,
};
const OPTIONS = planBurns(scenario, ELECTRIC);
const [LEAST, LATEST] = OPTIONS;

function expectSafe(burns: Burn[]): void {
  expect(secondOpinion(scenario, burns).missM).toBeGreaterThan(ELECTRIC.leastMissM);
  for (const share of [0.97, 1.03])
    expect(secondOpinion(scenario, scaleBurns(burns, share)).pc2d).toBeLessThan(TARGET_PC);
}

it("reaches with several sunlit arcs a target that one cannot", () => {
  expect(planBurns(scenario, { ...ELECTRIC, restS: undefined })).toMatchObject([
    { reachesTarget: false, burns: [{}] },
  ]);
  expect([LEAST.kind, LATEST.kind]).toEqual(["min_dv", "latest"]);
  for (const { burns } of OPTIONS) {
    const isSunlit = sunlightCheck(scenario);
    expect(burns.length).toBeGreaterThan(2);
    expect(burns.filter(({ startAt, durationS }) => !isSunlit(startAt, durationS))).toEqual([]);
    expectSafe(burns);
  }
});

it("says what stopping after each burn would leave", () => {
  expect(LEAST.ifStopped).toHaveLength(LEAST.burns.length - 1);
  for (const [index, { missM }] of LEAST.ifStopped.entries()) {
    expect(missM).toBeCloseTo(secondOpinion(scenario, LEAST.burns.slice(0, index + 1)).missM, 0);
  }
});

it("lays every burn out inside the windows, after its rest, and only once there is room for it on board", () => {
  const lead = fc.integer({ min: 0, max: (12 * HOUR) / SECOND }).map((seconds) => tca - seconds * SECOND);
  const spans = (mostMs: number) =>
    fc.array(
      fc.tuple(lead, fc.nat(mostMs)).map(([from, ms]) => ({ from, to: from + ms + 1 })),
      { maxLength: 8 },
    );
  const sunlit = withSunlight(scenario, ELECTRIC);
  const anything = fc.record({
    startAt: lead,
    sizeMps: fc.constantFrom(0.013, 0.05, Infinity),
    keepOut: spans(HOUR),
    restS: fc.constantFrom(0, 1800, 7000),
    maxDurationS: fc.constantFrom(300, 1200, undefined),
    minDeltaVMps: fc.constantFrom(0, 0.002),
    maxDeltaVMps: fc.constantFrom(0.03, 1),
    maxLoaded: fc.constantFrom(1, 2, undefined),
    passes: fc.option(
      spans(10 * MINUTE).map((all) => all.sort((a, b) => a.from - b.from)),
      { nil: undefined },
    ),
  });
  let several = 0;
  const property = fc.property(anything, ({ startAt, sizeMps, maxLoaded, passes, ...limits }) => {
    const packed = findFlyableBurns(
      scenario,
      { ...sunlit, ...limits, loading: { ...LOADING, maxLoaded, passes } },
      ELECTRIC.earliestStartAt,
    );
    for (const { nearest } of [packed, ...packed.respaced]) {
      const burns = nearest({ startAt, direction: { r: 0, t: -1, n: 0 } }, sizeMps) ?? [];
      several += burns.length > 2 ? 1 : 0;
      expect(totalDeltaVMps(burns)).toBeLessThanOrEqual(limits.maxDeltaVMps + 1e-12);
      for (const [index, burn] of burns.entries()) {
        const span = manoeuvreSpan([burn]);
        expect([span.from % SECOND, span.to < tca, -burn.deltaVMps.t >= limits.minDeltaVMps]).toEqual([
          0,
          true,
          true,
        ]);
        expect(burn.durationS).toBeLessThanOrEqual(limits.maxDurationS ?? Infinity);
        expect(limits.keepOut.filter((out) => overlaps(out, span))).toEqual([]);
        expect(sunlit.sunlit.some(({ from, to }) => from <= span.from && span.to <= to)).toBe(true);
        if (index > 0)
          expect(span.from - burnEnd(burns[index - 1])).toBeGreaterThanOrEqual(limits.restS * SECOND);
        if (!(index >= maxLoaded)) continue;
        const free = { from: burnEnd(burns[index - maxLoaded]), to: span.from - 5 * MINUTE };
        const contactsMs = (passes ?? [free]).map(
          ({ from, to }) => Math.min(to, free.to) - Math.max(from, free.from),
        );
        expect(Math.max(...contactsMs)).toBeGreaterThanOrEqual(MINUTE);
      }
    }
  });
  fc.assert(property, { numRuns: 500 });
  expect(several).toBeGreaterThan(50);
});

it("re-screens the track that the planner flies, between the burns and days after them", () => {
  const [ours] = catalogWith(...pairOf(scenario)).objects.filter(({ id }) => id === 99001);
  const [burned, coasting] = burnedTracks(ours, [LEAST.burns, scaleBurns(LEAST.burns, 0)], 3 * DAY);
  for (const at of [LEAST.burns[2].startAt, tca + 2 * DAY]) {
    const here = { ...scenario.ours, ...coasting.stateAt(at) };
    const after = applyBurns(
      { tca: at, ours: here, other: { ...here, ...crossing(here) }, hbrM: 1 },
      LEAST.burns,
    );
    const movedM = norm(subtract(burned.stateAt(at).positionM, here.positionM));
    expect(norm(subtract(burned.stateAt(after.tca).positionM, after.ours.positionM))).toBeLessThan(
      10 + movedM / 100,
    );
  }
});

it("exports each burn in the OPM, and as a segment of its own in the OEM", () => {
  const flight = {
    conjunction: scenario,
    burns: LEAST.burns,
    name: "EP-1",
    catalogId: 1,
    massKg: 100,
    createdAt: tca - DAY,
  };
  const values = (text: string, key: string) =>
    [...text.matchAll(new RegExp(`^${key} *= (\\S+)`, "gm"))].map(([, value]) => value);
  const ignitions = LEAST.burns.map(({ startAt }) => new Date(startAt).toISOString().slice(0, -1));
  expect(values(writeOpm(flight), "MAN_EPOCH_IGNITION")).toEqual(ignitions);
  expect(values(writeOem(flight), "START_TIME").filter((_, index) => index % 2 === 1)).toEqual(ignitions);
});

describe("a reserve", () => {
  it("is the latest option, if a contact comes between the failure and its ignition", () => {
    expect([LEAST.reserve, LATEST.reserve]).toEqual([LATEST.burns, undefined]);
    const passes = [{ from: tca - 13 * HOUR, to: tca - 12.9 * HOUR }];
    expect(planBurns(scenario, { ...ELECTRIC, loading: { ...LOADING, passes } })[0].reserve).toBeUndefined();
  });

  it("is made room for by starting before the preferred time, but no sooner than it must", () => {
    const tight = { ...ELECTRIC, preferredFromAt: LATEST.burns[0].startAt - 10 * MINUTE };
    expect(planBurns(scenario, tight)[0].reserve).toBeUndefined();
    const [{ burns, reserve }] = planBurns(scenario, {
      ...tight,
      earliestStartAt: tca - DAY,
      keepReserve: true,
    });
    expect(reserve[0].startAt - burnEnd(burns[0])).toBeGreaterThanOrEqual(16 * MINUTE);
    expect(reserve[0].startAt - burns[0].startAt).toBeLessThan(5 * HOUR);
    expectSafe(burns);
  });
});

describe("part-way through", () => {
  const [first, second, ...rest] = LEAST.burns;
  const traffic = {
    neighbours: [],
    redPc: 1e-4,
    rescreen: () => ({ status: "not_screened", reason: "none" }) as const,
  };
  const review = (flown: Burn[], pending: Burn[], limits = {}) =>
    planTopUp(
      scenario,
      { flown, pending },
      { ...ELECTRIC, earliestStartAt: burnEnd(second) + 15 * MINUTE, ...limits },
      traffic,
    );

  it("goes on while the burns fly as planned, and stops once they have done enough", () => {
    expect(review([first, second], rest)).toMatchObject({ advice: "continue", options: [] });
    expect(review(scaleBurns([first, second], 3), rest)).toMatchObject({ advice: "stop", options: [] });
  });

  it.each([
    ["missed", [first]],
    ["weak", [first, ...scaleBurns([second], 0.5)]],
  ])("gives the risk from what flew, and a top-up, when the second burn is %s", (_, flown) => {
    const { advice, ifStopped, ifContinued, options } = review(flown, rest);
    expect(advice).toBe("add");
    expect(ifStopped.missM).toBeCloseTo(secondOpinion(scenario, flown).missM, 0);
    expect(ifContinued.missM).toBeCloseTo(secondOpinion(scenario, [...flown, ...rest]).missM, 0);
    for (const { burns } of options) {
      expect(burns[0].startAt - burnEnd(rest.at(-1))).toBeGreaterThanOrEqual(30 * MINUTE);
      expectSafe([...flown, ...rest, ...burns]);
    }
  });

  it("replaces pending burns that leave no time after them, and says when nothing can be done", () => {
    const late = [{ ...second, startAt: tca - 40 * MINUTE }];
    const { advice, options } = review([first], late);
    expect(advice).toBe("replace");
    expectSafe([first, ...options[0].burns]);
    expect(review([first], [], { earliestStartAt: tca - HOUR }).advice).toBe("falls_short");
  });
});
