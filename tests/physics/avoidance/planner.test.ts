import { readFileSync } from "node:fs";
import fc from "fast-check";
import { describe, expect, it } from "vitest";
import { type Burn, burnEnd } from "../../../physics/avoidance/burn.ts";
import type { BurnLimits, BurnOption } from "../../../physics/avoidance/planner.ts";
import { magnitude } from "../../../physics/orbit/vector.ts";
import type { Conjunction } from "../../../physics/probability/conjunction.ts";
import { DAY, HOUR, MINUTE, overlaps, SECOND } from "../../../physics/time.ts";
import { assetPath } from "../../../src/assets.ts";
import { cdmText } from "../../cdm-builder.ts";
import { secondOpinion } from "../probability/second-opinion.ts";
import { kestrel, planBurns, UNUSUAL, withThrust } from "./burn-cases.ts";

const TARGET_PC = 3.2e-6;
const scenario = kestrel();
const before = (leadMs: number) => scenario.tca - leadMs;
const FREE: BurnLimits = {
  earliestStartAt: before(3 * HOUR),
  keepOut: [],
  minDeltaVMps: 0,
  maxDeltaVMps: 1,
  targetPc: TARGET_PC,
  leastMissM: 0,
  lateS: 0,
};

const plan = (limits: Partial<BurnLimits>, conjunction = scenario) =>
  planBurns(conjunction, { ...FREE, ...limits });
const kinds = (options: BurnOption[]) => options.map(({ kind }) => kind);
const size = (burn: Burn) => magnitude(burn.deltaVMps);

function burnOf(kind: BurnOption["kind"], options: BurnOption[]): Burn {
  const option = options.find((each) => each.kind === kind);
  if (!option) throw new Error(`No ${kind} among ${kinds(options)}`);
  return option.burns[0];
}

function expectAllSafe(options: BurnOption[], conjunction: Conjunction = scenario): void {
  expect(options).not.toEqual([]);
  for (const {
    burns: [burn],
    outcome,
    reachesTarget,
  } of options) {
    expect(reachesTarget).toBe(true);
    const checks = [0.97, 1, 1.03].map((share) => secondOpinion(conjunction, withThrust(burn, share)).pc2d);
    expect(Math.max(outcome.pc, ...checks)).toBeLessThan(TARGET_PC);
  }
}

describe("the scenario", () => {
  it("ships the message that the builder writes by default", () => {
    const shipped = readFileSync(assetPath("fixtures/scenarios/conjunction/CDM-0412.cdm"), "utf8");
    expect(shipped.split(/\r?\n/)).toEqual(cdmText().split("\n"));
  });

  it("plans about 0.16 m/s prograde at T+75, to a miss of 1.2 km", () => {
    const limits = {
      plannedStartAt: before(45 * MINUTE),
      accelerationMps2: 4 / 120,
      lateS: 120,
      leastMissM: 1200,
    };
    const burn = burnOf("planned", plan(limits));
    expect(burn).toMatchObject({
      startAt: before(45 * MINUTE),
      deltaVMps: { r: 0, t: expect.closeTo(0.16), n: 0 },
    });
    expect(burn.durationS).toBeCloseTo(30 * burn.deltaVMps.t, 3);
    expect(secondOpinion(scenario, burn).missM / 1210).toBeCloseTo(1, 2);
  });
});

describe("the kinds", () => {
  const options = plan({ plannedStartAt: before(HOUR), maxDeltaVMps: 4 });

  it("offers one of each, all safe with 3 % less or more thrust, and they survive JSON unchanged", () => {
    expect(kinds(options)).toEqual(["min_dv", "latest", "out_of_plane", "planned"]);
    expectAllSafe(options);
    expect(JSON.parse(JSON.stringify(options))).toStrictEqual(options);
    expect(burnOf("out_of_plane", options).deltaVMps).toMatchObject({ r: 0, t: 0 });
  });

  it("leaves out a kind that cannot reach the target", () => {
    expect(kinds(plan({ maxDeltaVMps: 0.05 }))).toEqual(["min_dv", "latest"]);
  });

  it("finds no burn along the track that is a twentieth smaller than min_dv and safe with weak thrust, by scanning", () => {
    const mps = 0.95 * size(burnOf("min_dv", options));
    for (let startAt = FREE.earliestStartAt; startAt < scenario.tca; startAt += 3 * MINUTE) {
      for (const t of [mps, -mps]) {
        const burn = { startAt, durationS: 0, deltaVMps: { r: 0, t, n: 0 } };
        expect(secondOpinion(scenario, withThrust(burn, 0.97)).pc2d).toBeGreaterThan(TARGET_PC);
      }
    }
  });

  it("finds no burn within the cap that starts a minute after latest, by scanning", () => {
    const startAt = burnOf("latest", plan({ maxDeltaVMps: 0.2 })).startAt + MINUTE;
    for (let angle = 0; angle < 2 * Math.PI; angle += 0.2) {
      const deltaVMps = { r: 0.2 * Math.cos(angle), t: 0.2 * Math.sin(angle), n: 0 };
      expect(secondOpinion(scenario, { startAt, durationS: 0, deltaVMps }).pc2d).toBeGreaterThan(TARGET_PC);
    }
  });

  it.each([30, 35, 40, 45, 50, 55, 60])(
    "mirrors the burn at %i minutes when we are the lower object",
    (minutes) => {
      const limits = {
        earliestStartAt: scenario.tca,
        notBeforeAt: 0,
        plannedStartAt: before(minutes * MINUTE),
      };
      const [up, down] = [scenario, kestrel({ swap: true })].map((each) =>
        burnOf("planned", plan(limits, each)),
      );
      expect((down?.deltaVMps.t ?? 0) / (up?.deltaVMps.t ?? 0)).toBeCloseTo(-1, 0);
    },
  );
});

describe("time", () => {
  it("lets the planned burn start before the others, down to its own floor", () => {
    const limits = { earliestStartAt: before(40 * MINUTE), plannedStartAt: before(45 * MINUTE) };
    expect(kinds(plan(limits))).not.toContain("planned");
    expect(kinds(plan({ ...limits, notBeforeAt: before(45 * MINUTE) }))).toContain("planned");
    expect(kinds(plan({ ...limits, notBeforeAt: before(HOUR), earliestStartAt: scenario.tca }))).toEqual([
      "planned",
    ]);
  });

  it("waits for the preferred time, unless only an earlier burn reaches the target", () => {
    const limits = { earliestStartAt: before(2 * DAY), preferredFromAt: before(HOUR) };
    expect(burnOf("min_dv", plan(limits)).startAt).toBeGreaterThanOrEqual(before(HOUR));
    const weak = plan({ ...limits, maxDeltaVMps: 0.01 });
    expect(burnOf("min_dv", weak).startAt).toBeLessThan(before(HOUR));
    expectAllSafe(weak);
  });

  it("starts a spell of drag as near to the preferred time as it can, however far off that is", () => {
    const drag = { nominalM2: 0.06, highM2: 0.4 };
    const limits = { drag, earliestStartAt: before(DAY), thrustError: 0.3, leastMissM: 5000 };
    const low = { ...scenario, dragMps2: 5e-7 };
    const spellFrom = (leadH: number) => {
      const options = plan({ ...limits, preferredFromAt: before(leadH * HOUR) }, low);
      expectAllSafe(options, low);
      return burnOf("drag", options).startAt;
    };
    // At 70 % of the density, a spell of t seconds moves the vehicle by 1.5 × 2e-6 × t² metres: 5 km takes over 11 h.
    const [fits, tooLate, farTooLate] = [16, 8, 2].map(spellFrom);
    expect(fits).toBeGreaterThanOrEqual(before(16 * HOUR));
    expect(tooLate).toBeGreaterThanOrEqual(fits);
    expect(tooLate).toBeLessThan(before(8 * HOUR));
    expect(farTooLate).toBe(tooLate);
  });

  it("drops a planned burn inside a keep-out, and finds a ten-second gap between two", () => {
    const gap = { from: before(50 * MINUTE), to: before(50 * MINUTE) + 10 * SECOND };
    const keepOut = [
      { from: before(DAY), to: gap.from },
      { from: gap.to, to: scenario.tca },
    ];
    const options = plan({ keepOut, plannedStartAt: before(45 * MINUTE), accelerationMps2: 0.03 });
    expect(kinds(options)).toEqual(["min_dv", "latest"]);
    expectAllSafe(options);
    for (const {
      burns: [burn],
    } of options)
      expect(burn.startAt >= gap.from && burnEnd(burn) <= gap.to).toBe(true);
  });

  it("reaches the target even when ignition slips and the thrust is weak", () => {
    const options = plan({ lateS: 300, plannedStartAt: before(20 * MINUTE) });
    expect(kinds(options)).toEqual(expect.arrayContaining(["latest", "planned"]));
    for (const {
      burns: [burn],
    } of options) {
      expect(
        secondOpinion(scenario, { ...withThrust(burn, 0.97), startAt: burn.startAt + 300 * SECOND }).pc2d,
      ).toBeLessThan(TARGET_PC);
    }
  });

  it("looks back no more than two weeks", () => {
    const { startAt } = burnOf("min_dv", plan({ earliestStartAt: before(10_000 * DAY) }));
    expect(startAt).toBeGreaterThanOrEqual(before(14 * DAY));
  });

  it.each([
    { earliestStartAt: before(30 * SECOND) },
    { earliestStartAt: before(-HOUR) },
    { keepOut: [{ from: before(DAY), to: scenario.tca }] },
  ])("offers nothing when no time is left", (limits) => expect(plan(limits)).toEqual([]));
});

describe("size", () => {
  it("never burns less than the least impulse", () => {
    const options = plan({ minDeltaVMps: 0.12345 });
    expect(size(burnOf("min_dv", options))).toBeCloseTo(0.1235, 6);
    expectAllSafe(options);
  });

  it("burns for the least miss even when Pc is already low, and not at all when both are met", () => {
    const green = kestrel({ missM: 600 });
    expect(
      secondOpinion(green, burnOf("min_dv", plan({ leastMissM: 2000 }, green))).missM / 2020,
    ).toBeCloseTo(1, 1);
    expect(plan({ leastMissM: 500 }, green)).toEqual([]);
  });

  it("spreads an electric burn over hours", () => {
    const options = plan({ earliestStartAt: before(10 * HOUR), accelerationMps2: 1e-5, leastMissM: 5000 });
    expectAllSafe(options);
    for (const {
      burns: [burn],
    } of options) {
      expect(burn.durationS).toBeGreaterThan(3600);
      expect(secondOpinion(scenario, burn).missM).toBeGreaterThan(5000);
    }
  });
});

describe("when no burn reaches the target", () => {
  it("gives the single best, which lowers Pc as far as any burn along the track", () => {
    const [best, ...others] = plan({ maxDeltaVMps: 0.005 });
    expect([best?.reachesTarget, others]).toEqual([false, []]);
    for (let startAt = FREE.earliestStartAt; startAt < scenario.tca; startAt += 7 * MINUTE) {
      const rival = secondOpinion(scenario, { startAt, durationS: 0, deltaVMps: { r: 0, t: 0.005, n: 0 } });
      expect(best?.outcome.pc2d).toBeLessThan(1.02 * rival.pc2d);
    }
  });

  it("gives the widest miss when only the least miss is out of reach", () => {
    const [best] = plan({ maxDeltaVMps: 0.1, leastMissM: 50_000 });
    const earliest = { startAt: FREE.earliestStartAt, durationS: 0, deltaVMps: { r: 0, t: 0.1, n: 0 } };
    expect(best?.reachesTarget).toBe(false);
    expect(best?.outcome.missM).toBeGreaterThan(0.99 * secondOpinion(scenario, earliest).missM);
  });

  it("gives nothing when the best would make no difference", () => {
    expect(plan({ earliestStartAt: before(3 * MINUTE), maxDeltaVMps: 0.0002 })).toEqual([]);
  });
});

it.each(Object.entries(UNUSUAL))("avoids %s", (_, conjunction) => {
  expectAllSafe(plan({ earliestStartAt: conjunction.tca - DAY }, conjunction), conjunction);
});

it("keeps every burn commandable and inside any limits", () => {
  const lead = fc.integer({ min: 0, max: 6 * HOUR }).map(before);
  const between = (min: number, max: number) => fc.double({ min, max, noNaN: true });
  const keepOut = fc.tuple(lead, fc.nat(HOUR)).map(([from, ms]) => ({ from, to: from + ms + 1 }));
  const anyLimits = fc.record({
    earliestStartAt: lead,
    plannedStartAt: lead,
    keepOut: fc.array(keepOut, { maxLength: 4 }),
    accelerationMps2: fc.constantFrom(1e-5, 1e-3, 0.1),
    maxDurationS: fc.constantFrom(20, 900, 20_000),
    minDeltaVMps: fc.integer({ min: 0, max: 3000 }).map((count) => count / 1e5),
    maxDeltaVMps: between(0.03, 1),
    leastMissM: fc.constantFrom(0, 1000),
    lateS: fc.constantFrom(0, 120),
  });
  const property = fc.property(anyLimits, (limits) => {
    for (const {
      burns: [burn],
      reachesTarget,
    } of plan(limits)) {
      expect(burn.startAt % SECOND).toBe(0);
      for (const mps of Object.values(burn.deltaVMps)) expect(String(mps)).toMatch(/^-?\d(\.\d{1,4})?$/);
      expect(burn.startAt >= limits.earliestStartAt && burnEnd(burn) < scenario.tca).toBe(true);
      expect(size(burn) >= limits.minDeltaVMps && size(burn) <= limits.maxDeltaVMps).toBe(true);
      expect(burn.durationS).toBeLessThanOrEqual(limits.maxDurationS);
      expect(burn.durationS).toBeCloseTo(size(burn) / limits.accelerationMps2, 2);
      expect(
        limits.keepOut.filter((span) => overlaps(span, { from: burn.startAt, to: burnEnd(burn) })),
      ).toEqual([]);
      const { pc2d, missM } = secondOpinion(scenario, burn);
      if (reachesTarget) expect(pc2d <= TARGET_PC && missM >= limits.leastMissM).toBe(true);
    }
  });
  fc.assert(property, { numRuns: 30 });
});
