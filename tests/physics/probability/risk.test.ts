import fc from "fast-check";
import { describe, expect, it } from "vitest";
import type { State } from "../../../physics/orbit/frames.ts";
import { add, type Vector } from "../../../physics/orbit/vector.ts";
import type { Body, Conjunction } from "../../../physics/probability/conjunction.ts";
import { assessRisk, collisionProbability, levelOf } from "../../../physics/probability/risk.ts";
import { asStated, fly, MU, monteCarloPc, type Trial } from "./monte-carlo.ts";

const ORBIT_M = 7_000_000;
const SPEED_MPS = Math.sqrt(MU / ORBIT_M);
const HALF_ORBIT_S = (Math.PI * ORBIT_M) / SPEED_MPS;
/** Here x, y and z are our radial, transverse and normal axes. */
const OURS: State = { positionM: [ORBIT_M, 0, 0], velocityMps: [0, SPEED_MPS, 0] };

const diagonal = (sigmas: number[]) =>
  sigmas.map((sigma, i) => sigmas.map((_, j) => (i === j ? sigma ** 2 : 0)));
const round = (sigmaM: number, sigmaMps = sigmaM / 1000) =>
  diagonal([sigmaM, sigmaM, sigmaM, sigmaMps, sigmaMps, sigmaMps]);

const offset = (positionM: Vector, velocityMps: Vector): State => ({
  positionM: add(OURS.positionM, positionM),
  velocityMps: add(OURS.velocityMps, velocityMps),
});
/** At right angles to our orbit, passing above us. */
const crossing = (missM: number) => offset([missM, 0, 0], [0, -SPEED_MPS, SPEED_MPS]);

const conjunction = (other: State, covarianceRtn: Body["covarianceRtn"], hbrM: number): Conjunction => ({
  tca: 0,
  ours: { ...OURS, covarianceRtn },
  other: { ...other, covarianceRtn },
  hbrM,
});

const trial = (stated: Conjunction, changes: Partial<Trial> = {}): Trial => ({
  conjunction: stated,
  timingSigmaS: 0,
  windowS: HALF_ORBIT_S,
  stepS: 60,
  samples: 4000,
  ...changes,
});

describe("against a Monte Carlo simulation", () => {
  it.each([
    [
      "a fast crossing",
      "curvilinear",
      trial(conjunction(crossing(20), round(10), 20), { windowS: 1, stepS: 1 }),
    ],
    ["a slow drift past us", "3D", trial(conjunction(offset([0, 30, 0], [0.01, 0, 0.02]), round(8), 20))],
    [
      "a fast, grazing orbit that crosses ours twice",
      "3D",
      trial(conjunction(offset([-400, 0, 0], [0, 150, 0]), round(10), 150), {
        timingSigmaS: 1.5,
        windowS: 80,
        stepS: 4,
        samples: 8000,
      }),
    ],
  ])("agrees within a tenth on %s, by the %s method", (_title, method, simulated) => {
    const { pc, pcMethod } = collisionProbability(asStated(simulated));
    expect(pcMethod).toBe(method);
    expect(Math.abs(pc / monteCarloPc(simulated) - 1)).toBeLessThan(0.1);
  });

  it("errs high, by less than double, when one path can touch us twice", () => {
    const simulated = trial(conjunction(offset([0, 0, 40], [0, 0, 0]), round(5), 15), { samples: 1000 });
    const ratio = assessRisk(asStated(simulated)).pc / monteCarloPc(simulated);
    expect(ratio).toBeGreaterThan(1);
    expect(ratio).toBeLessThan(2);
  });
});

describe("against closed forms", () => {
  it("finds a red event that 2D calls green, when a long along-track error bends onto our path", () => {
    // The two paths intersect, and the other object is due there 12 s after us, give or take 12 s.
    const [lateS, timingSigmaS, hbrM] = [12, 12, 50];
    const otherMps = 1.2 * SPEED_MPS;
    const oursPastS = lateS / (1 + (SPEED_MPS / otherMps) ** 2);
    const exact = conjunction(
      fly({ ...OURS, velocityMps: [0, 0, otherMps] }, oursPastS - lateS),
      round(1),
      hbrM,
    );
    const atClosestApproach = { ...exact, ours: { ...exact.ours, ...fly(OURS, oursPastS) } };
    const risk = assessRisk(asStated(trial(atClosestApproach, { timingSigmaS })));

    // At right angles, they touch if their arrivals differ by less than radius × √(1/v₁² + 1/v₂²).
    const touchingS = 2 * hbrM * Math.hypot(1 / SPEED_MPS, 1 / otherMps);
    const density = Math.exp(-0.5 * (lateS / timingSigmaS) ** 2) / (timingSigmaS * Math.sqrt(2 * Math.PI));
    expect(risk.pc / (touchingS * density)).toBeCloseTo(1, 2);
    expect([levelOf(risk), levelOf({ pc: risk.pc2d })]).toEqual(["red", "green"]);
  });

  it("gives Rayleigh's probability for a direct hit with a round covariance", () => {
    const risk = assessRisk(conjunction(crossing(0), round(100), 10));
    const rayleigh = 1 - Math.exp(-(10 ** 2) / (2 * 2 * 100 ** 2));
    expect(risk.pc2d / rayleigh).toBeCloseTo(1, 8);
    expect(risk.pc / rayleigh).toBeCloseTo(1, 4);
  });

  it("is certain of a collision between objects that stay inside each other", () => {
    expect(assessRisk(conjunction(offset([0, 0, 1], [0, 0, 0]), round(0.01), 20)).pc).toBeCloseTo(1, 2);
  });

  it("calls a figure diluted when the covariance dwarfs the miss, and gives its maximum, R² / (e × miss²)", () => {
    const risk = assessRisk(conjunction(crossing(500), round(20_000), 5));
    expect(risk.diluted).toBe(true);
    expect(risk.maxPc / (5 ** 2 / (Math.E * 500 ** 2))).toBeCloseTo(1, 2);
  });

  it("does not call a well-known miss diluted", () => {
    const risk = assessRisk(conjunction(crossing(500), round(100), 5));
    expect([risk.diluted, risk.maxPc]).toEqual([false, risk.pc]);
  });
});

describe("with a poor covariance", () => {
  const impossible = (size: number) =>
    round(100)
      .slice(0, size)
      .map((row, i) => row.slice(0, size).map((term, j) => (i + j === size - 1 && i !== j ? 1e6 : term)));

  it.each([
    ["absent", diagonal([100, 100, 100])],
    ["zero", round(100, 0)],
    ["impossible", impossible(6)],
  ])("falls back to 2D and says so when the velocity terms are %s", (_title, covariance) => {
    const risk = assessRisk(conjunction(crossing(200), covariance, 10));
    expect(risk).toMatchObject({ pc: risk.pc2d, pcMethod: "2D (no usable velocity covariance)" });
    expect(risk.doubt).toBeUndefined();
  });

  it.each([
    [/zero/, conjunction(crossing(5000), round(0), 10)],
    [/not positive definite/, conjunction(crossing(50_000), impossible(3), 10)],
    [/too slow/, conjunction(offset([5000, 0, 0], [0, 0, 1]), diagonal([100, 100, 100]), 10)],
    [/larger than the Earth/, conjunction(crossing(5000), round(3e7, 1), 10)],
    [/did not converge/, conjunction(offset([0, 9000, 0], [0, 0, 1]), round(10, 3e4), 10)],
  ])("is unknown, not green, with the doubt %s", (doubt, doubtful) => {
    const risk = assessRisk(doubtful);
    expect(risk.doubt).toMatch(doubt);
    expect(levelOf(risk)).toBe("unknown");
  });
});

it("gives a probability for any encounter, whichever object is ours", () => {
  const magnitude = (from: number, to: number) =>
    fc.integer({ min: from * 10, max: to * 10 }).map((tenths) => 10 ** (tenths / 10));
  const signed = (from: number, to: number) =>
    fc.tuple(magnitude(from, to), fc.constantFrom(-1, 0, 1)).map(([size, sign]) => size * sign);
  const vector = (from: number, to: number) => fc.tuple(signed(from, to), signed(from, to), signed(from, to));
  const sigmas = fc.tuple(
    magnitude(-1, 3),
    magnitude(0, 4),
    magnitude(-1, 3),
    magnitude(-4, 0),
    magnitude(-4, 0),
    magnitude(-4, 0),
  );
  fc.assert(
    fc.property(
      vector(0, 3),
      vector(-2, 3),
      sigmas,
      magnitude(0, 1.5),
      (positionM, velocityMps, sigma, hbrM) => {
        const stated = conjunction(offset(positionM, velocityMps), diagonal(sigma), hbrM);
        const { pc, pc2d, maxPc } = assessRisk(stated);
        expect([pc2d >= 0, pc2d <= 1, pc >= 0, pc <= maxPc, maxPc <= 1]).not.toContain(false);
        const swapped = collisionProbability({ ...stated, ours: stated.other, other: stated.ours });
        expect(Math.abs(swapped.pc - pc)).toBeLessThan(0.02 * pc + 1e-12);
      },
    ),
    { seed: 1, numRuns: 25 },
  );
});

describe("levelOf", () => {
  it.each([
    [1e-4, "red"],
    [9.9e-5, "yellow"],
    [1e-7, "yellow"],
    [9.9e-8, "green"],
    [Number.NaN, "unknown"],
  ])("calls %d %s", (pc, level) => expect(levelOf({ pc })).toBe(level));

  it("takes a fleet's own thresholds", () =>
    expect(levelOf({ pc: 2e-5 }, { red: 1e-5, yellow: 1e-6 })).toBe("red"));

  it("keeps a doubtful red red", () => expect(levelOf({ pc: 1e-3, doubt: "Damaged." })).toBe("red"));
});
