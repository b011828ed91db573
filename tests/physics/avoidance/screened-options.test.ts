import { describe, expect, it, vi } from "vitest";
import type { Burn, Manoeuvre } from "../../../physics/avoidance/burn.ts";
import type { BurnLimits, BurnOption } from "../../../physics/avoidance/planner.ts";
import {
  type OtherTraffic,
  planScreenedOptions,
  reviewBurn,
} from "../../../physics/avoidance/screened-options.ts";
import type { ElementSet } from "../../../physics/formats/element-set.ts";
import { magnitude } from "../../../physics/orbit/vector.ts";
import type { Conjunction } from "../../../physics/probability/conjunction.ts";
import { pc2d } from "../../../physics/probability/encounter-plane.ts";
import { rescreen } from "../../../physics/screening/rescreen.ts";
import { HOUR, MINUTE, SECOND } from "../../../physics/time.ts";
import { catalogWith } from "../../catalog-builder.ts";
import { secondOpinion } from "../probability/second-opinion.ts";
import { kestrel, laterApproach, planBurns, withThrust } from "./burn-cases.ts";
import { inTheWayOf, pairOf } from "./other-traffic.ts";

const [TARGET_PC, RED_PC] = [3.2e-6, 1e-4];
const scenario = kestrel();
const { tca } = scenario;
const LIMITS: BurnLimits = {
  earliestStartAt: tca - 3 * HOUR,
  plannedStartAt: tca - 45 * MINUTE,
  keepOut: [],
  accelerationMps2: 4 / 120,
  minDeltaVMps: 0,
  maxDeltaVMps: 1,
  targetPc: TARGET_PC,
  leastMissM: 0,
  lateS: 120,
};
const ALONE = planBurns(scenario, LIMITS);
/** Room for one ignition, and for little more than the least burn that works then. */
const NARROW = { earliestStartAt: tca, notBeforeAt: 0, maxDeltaVMps: 0.022 };

function ofKind<Option extends BurnOption>(kind: BurnOption["kind"], options: Option[]): Option {
  const option = options.find((each) => each.kind === kind);
  if (!option) throw new Error(`No ${kind} is offered`);
  return option;
}

const kinds = (options: BurnOption[]) => options.map(({ kind }) => kind);
const burns = (options: BurnOption[]) => options.flatMap(({ burns }) => burns);
const companyOf = (...conjunctions: Conjunction[]): OtherTraffic => ({
  neighbours: conjunctions.map((conjunction, index) => ({ id: `${index}`, conjunction })),
  redPc: RED_PC,
  rescreen: () => ({ status: "not_screened", reason: "there is no catalogue" }),
});

/** By the separate propagation: on time and late, with the thrust right, weak and strong. */
const worstPc = (conjunction: Conjunction, burn: Burn): number =>
  Math.max(
    ...[0, 120 * SECOND].flatMap((lateMs) =>
      [0.97, 1, 1.03].map(
        (share) =>
          secondOpinion(conjunction, { ...withThrust(burn, share), startAt: burn.startAt + lateMs }).pc2d,
      ),
    ),
  );

function expectToClear(options: BurnOption[], ...conjunctions: Conjunction[]): void {
  expect(kinds(options)).toContain("min_dv");
  for (const burn of burns(options)) {
    for (const conjunction of conjunctions) expect(worstPc(conjunction, burn)).toBeLessThan(TARGET_PC);
  }
}

describe("with other open approaches", () => {
  it.each([20, 300])("each of two red ones %i min apart gets burns that clear both", (gapMin) => {
    const second = laterApproach(scenario, tca + gapMin * MINUTE, 40);
    expect(pc2d(second)).toBeGreaterThan(RED_PC);
    for (const [own, other] of [
      [scenario, second],
      [second, scenario],
    ] as const) {
      const limits = {
        ...LIMITS,
        plannedStartAt: own.tca - 45 * MINUTE,
        preferredFromAt: own.tca - 2 * HOUR,
      };
      const { options, dropped } = planScreenedOptions(own, limits, companyOf(other));
      expectToClear(options, own, other);
      expect(dropped).toEqual([]);
      for (const { knockOns } of options) expect(knockOns).toMatchObject([{ id: "0" }]);
    }
  });

  it.each(["min_dv", "planned"] as const)("resizes the %s burn that would turn a green one red", (kind) => {
    const [burn] = ofKind(kind, ALONE).burns;
    const green = laterApproach(scenario, tca + 20 * HOUR, 0, burn);
    expect([pc2d(green) < 1e-7, secondOpinion(green, burn).pc2d > RED_PC]).toEqual([true, true]);
    const { options } = planScreenedOptions(scenario, LIMITS, companyOf(green));
    expect(kinds(options)).toEqual(kinds(ALONE));
    expectToClear(options, scenario, green);
  });

  it("changes nothing for twenty that are far away", () => {
    const far = Array.from({ length: 20 }, (_, index) =>
      laterApproach(scenario, tca + (index + 1) * HOUR, 9000),
    );
    const { options } = planScreenedOptions(scenario, LIMITS, companyOf(...far));
    expect(burns(options)).toEqual(burns(ALONE));
    for (const { knockOns } of options) expect(knockOns).toHaveLength(20);
  });

  it("clears the red ones that it can when another comes too soon for any burn", () => {
    const [soon, later] = [
      laterApproach(scenario, tca - 4 * HOUR, 40),
      laterApproach(scenario, tca + 20 * MINUTE, 40),
    ];
    expectToClear(planScreenedOptions(scenario, LIMITS, companyOf(soon, later)).options, scenario, later);
  });

  it("clears its own approach and harms none when no burn can clear both", () => {
    const early = laterApproach(scenario, LIMITS.earliestStartAt + 5 * MINUTE, 0);
    const { options } = planScreenedOptions(scenario, { ...LIMITS, maxDeltaVMps: 0.05 }, companyOf(early));
    expectToClear(options, scenario);
    for (const burn of burns(options).filter(({ startAt }) => startAt < early.tca)) {
      expect(secondOpinion(early, burn).pc2d).toBeLessThanOrEqual(pc2d(early));
    }
  });

  it("drops a burn that turns one red when the limits leave no other", () => {
    const limits = { ...LIMITS, ...NARROW };
    const [burn] = ofKind("planned", planBurns(scenario, limits)).burns;
    const victim = laterApproach(scenario, tca + 20 * HOUR, 0, burn);
    const { options, dropped } = planScreenedOptions(scenario, limits, companyOf(victim));
    expect(burns(dropped)).toEqual([burn]);
    for (const other of burns(options)) expect(secondOpinion(victim, other).pc2d).toBeLessThan(RED_PC);
  });

  it("reviews a given burn against the approaches that come after it", () => {
    const option = ofKind("planned", ALONE);
    const [past, victim] = [
      laterApproach(scenario, tca - HOUR, 40),
      laterApproach(scenario, tca + 9 * HOUR, 0, option.burns[0]),
    ];
    const {
      burns: [burn],
      knockOns,
    } = reviewBurn(scenario, option, companyOf(past, victim));
    expect([burn, knockOns.map(({ id }) => id)]).toEqual([option.burns[0], ["1"]]);
    expect((knockOns[0]?.outcome.pc2d ?? 0) / secondOpinion(victim, burn).pc2d).toBeCloseTo(1, 1);
  });
});

describe("with a catalogue", () => {
  function planAmong(objects: ElementSet[], limits = LIMITS, ...neighbours: Conjunction[]) {
    const catalog = catalogWith(...pairOf(scenario), ...objects);
    const request = {
      ourId: 99001,
      except: [{ id: 58321, tca }],
      companions: [],
      hbrM: 10,
      now: tca - 3 * HOUR,
      freshDays: 3,
    };
    const screen = vi.fn((some: Manoeuvre[]) => rescreen(catalog, request, some));
    const plan = planScreenedOptions(scenario, limits, { ...companyOf(...neighbours), rescreen: screen });
    return { ...plan, screens: screen.mock.calls.length };
  }

  /** A sky in which every burn that `isBad` picks meets something an hour later. */
  const hostile = (isBad: (burn: Burn) => boolean) =>
    vi.fn<OtherTraffic["rescreen"]>((some) => ({
      status: "screened",
      byManoeuvre: some.map(([burn]) =>
        isBad(burn) ? [{ id: 1, name: "X", tca: burn.startAt + HOUR, missM: 5, pc: 0.01 }] : [],
      ),
    }));

  it("re-screens once when nothing is in the way", () => {
    const { options, dropped, screens } = planAmong([]);
    expect([burns(options), dropped, screens]).toEqual([burns(ALONE), [], 1]);
    for (const { rescreen } of options) expect(rescreen.status).toBe("screened");
  });

  it.each(kinds(ALONE))("offers another %s when the first meets a third object", (kind) => {
    const [burn] = ofKind(kind, ALONE).burns;
    const at = tca + 10 * HOUR;
    const { options, dropped, screens } = planAmong([inTheWayOf(scenario, burn, at)]);
    expect(ofKind(kind, dropped)).toMatchObject({ burns: [burn] });
    expect(ofKind(kind, dropped).rescreen).toMatchObject({
      approaches: expect.arrayContaining([
        expect.objectContaining({ id: 70001, tca: expect.closeTo(at, -3) }),
      ]),
    });
    expect([kinds(options), screens]).toEqual([kinds(ALONE), 2]);
    expectToClear(options, scenario);
    expect(
      secondOpinion(laterApproach(scenario, at, 0, burn), ofKind(kind, options).burns[0]).missM,
    ).toBeGreaterThan(1000);
  });

  it("keeps a burn whose third object comes after 48 hours", () => {
    const [burn] = ofKind("min_dv", ALONE).burns;
    const { options, dropped } = planAmong([inTheWayOf(scenario, burn, tca + 50 * HOUR)]);
    expect([burns(options), dropped]).toEqual([burns(ALONE), []]);
  });

  it("offers no substitute that meets an open approach instead", () => {
    const third = inTheWayOf(scenario, ofKind("planned", ALONE).burns[0], tca + 10 * HOUR);
    const victim = laterApproach(
      scenario,
      tca + 30 * HOUR,
      0,
      ofKind("planned", planAmong([third]).options).burns[0],
    );
    const { options } = planAmong([third], LIMITS, victim);
    expect(kinds(options)).toContain("planned");
    expectToClear(options, scenario, victim);
  });

  it("turns round when every burn one way is ruled out", () => {
    const way = Math.sign(ofKind("planned", ALONE).burns[0].deltaVMps.t);
    const rescreen = hostile(({ deltaVMps }) => deltaVMps.t * way > 0);
    const { options } = planScreenedOptions(scenario, LIMITS, { ...companyOf(), rescreen });
    expect(Math.sign(ofKind("planned", options).burns[0].deltaVMps.t)).toBe(-way);
    expectToClear(options, scenario);
    const sizes = burns(options).map(({ deltaVMps }) => magnitude(deltaVMps));
    expect(magnitude(ofKind("min_dv", options).burns[0].deltaVMps)).toBe(Math.min(...sizes));
  });

  it("gives up after three re-screens", () => {
    const rescreen = hostile(() => true);
    const { options, dropped } = planScreenedOptions(scenario, LIMITS, { ...companyOf(), rescreen });
    expect([options, burns(dropped), rescreen.mock.calls.length]).toEqual([[], burns(ALONE), 3]);
  });

  it("does not replace a dropped burn with one that could not be re-screened", () => {
    const rescreen = vi.fn(companyOf().rescreen).mockImplementationOnce(hostile(() => true));
    expect(planScreenedOptions(scenario, LIMITS, { ...companyOf(), rescreen }).options).toEqual([]);
  });

  it("gives the next best when no burn reaches the target and the best is ruled out", () => {
    const limits = { ...LIMITS, maxDeltaVMps: 0.005 };
    const [best] = burns(planBurns(scenario, limits));
    const rescreen = hostile((burn) => JSON.stringify(burn) === JSON.stringify(best));
    const { options, dropped } = planScreenedOptions(scenario, limits, { ...companyOf(), rescreen });
    expect([burns(dropped), options]).toMatchObject([[best], [{ reachesTarget: false }]]);
    for (const burn of burns(options))
      expect(secondOpinion(scenario, burn).pc2d).toBeLessThan(pc2d(scenario));
  });
});
