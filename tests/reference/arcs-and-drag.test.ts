import { readFileSync } from "node:fs";
import { describe, expect, it } from "vitest";
import { applyBurns, type Burn } from "../../physics/avoidance/burn.ts";
import { collisionProbability } from "../../physics/probability/risk.ts";
import { MINUTE, SECOND } from "../../physics/time.ts";
import { burnsOf, writeFleet } from "../cli/one-vehicle-fleet.ts";
import { runPlan } from "../cli/run-plan.ts";
import { withThrust } from "../physics/avoidance/burn-cases.ts";
import { secondOpinion, sunlightCheck } from "../physics/probability/second-opinion.ts";
import { path, red } from "./red-messages.ts";

const TARGET_PC = 3.2e-6;
const LEAST_MISS_M = 1000;
const [ARC_S, REST_S] = [1200, 1800];
const cost = (burns: Burn[]) =>
  burns.reduce((sum, { deltaVMps: { r, t, n } }) => sum + Math.hypot(r, t, n), 0);

describe.each(red)("$name", ({ file, catalogId, conjunction, earliestStartAt }) => {
  /** With 20 minutes to upload and 10 to decide, the first ignition is at `earliestStartAt`. */
  async function planWith(vehicle: object) {
    const fleet = writeFleet({ catalogId, uplinkMin: 20, ...vehicle });
    return JSON.parse(await runPlan(path(file), "--json", "--hbr", `${conjunction.hbrM}`, "--fleet", fleet));
  }

  const worstPc = (burns: Burn[], shares: number[]) =>
    Math.max(
      ...shares.map(
        (share) =>
          secondOpinion(
            conjunction,
            burns.map((burn) => withThrust(burn, share)),
          ).pc2d,
      ),
    );

  /** The earliest full arcs in sunlight, each after its rest. */
  function findPlainStarts(count: number): number[] {
    const isSunlit = sunlightCheck(conjunction);
    const starts: number[] = [];
    for (
      let at = earliestStartAt;
      starts.length < count && at + ARC_S * SECOND < conjunction.tca;
      at += MINUTE
    ) {
      if (!isSunlit(at, ARC_S)) continue;
      starts.push(at);
      at += (ARC_S + REST_S) * SECOND - MINUTE;
    }
    return starts;
  }

  const plainPlan = (starts: number[], t: number): Burn[] =>
    starts.map((startAt) => ({ startAt, durationS: ARC_S, deltaVMps: { r: 0, t, n: 0 } }));

  function works(burns: Burn[]): boolean {
    const { pc2d, missM } = secondOpinion(conjunction, burns);
    return (
      missM >= LEAST_MISS_M &&
      pc2d <= TARGET_PC &&
      collisionProbability(applyBurns(conjunction, burns)).pc <= TARGET_PC
    );
  }

  it("gets sunlit arcs that a separate propagation confirms, and that cost no more than the earliest full ones", async () => {
    const starts = findPlainStarts(4);
    const plainWorks = (count: number, arcMps: number) =>
      [arcMps, -arcMps].some((t) => works(plainPlan(starts.slice(0, count), t)));
    // The thruster is a tenth stronger than the weakest with which four plain arcs work.
    let [weakMps, strongMps] = [1e-4, 0.25];
    while (strongMps > 1.03 * weakMps) {
      const middleMps = Math.sqrt(weakMps * strongMps);
      if (plainWorks(4, middleMps)) strongMps = middleMps;
      else weakMps = middleMps;
    }
    const arcMps = 1.1 * strongMps;
    const thrustN = (100 * arcMps) / ARC_S;

    const { status, options } = await planWith({
      propulsion: {
        status: "working",
        thrustN,
        capMps: 2,
        budgetMps: 60,
        maxBurnMin: ARC_S / 60,
        restMin: REST_S / 60,
        sunlitOnly: true,
      },
      avoidance: { leastMissM: LEAST_MISS_M, preferredLeadH: 240 },
    });
    expect([status, options[0].kind]).toEqual(["reaches_target", "min_dv"]);
    const least = burnsOf(options[0]);
    const plainCount = [1, 2, 3, 4].find((count) => plainWorks(count, arcMps));
    expect([plainCount >= 3, least.length >= 3]).toEqual([true, true]);
    expect(cost(least)).toBeLessThanOrEqual(arcMps * plainCount);

    for (const option of options) {
      const [burns, isSunlit] = [burnsOf(option), sunlightCheck(conjunction)];
      const { missM } = secondOpinion(conjunction, burns);
      expect(Math.max(option.pc, worstPc(burns, [0.97, 1, 1.03]))).toBeLessThan(TARGET_PC);
      expect(missM).toBeGreaterThan(LEAST_MISS_M);
      expect(Math.abs(missM - option.missM)).toBeLessThan(1);
      let freeAt = earliestStartAt;
      for (const burn of burns) {
        expect(burn.startAt).toBeGreaterThanOrEqual(freeAt);
        expect(burn.durationS).toBeLessThanOrEqual(ARC_S);
        expect(burn.durationS).toBeCloseTo((cost([burn]) * 100) / thrustN, 2);
        expect(isSunlit(burn.startAt, burn.durationS)).toBe(true);
        freeAt = burn.startAt + (burn.durationS + REST_S) * SECOND;
      }
    }
  });

  it.each([4, 12])(
    "gets the shortest spell at %i times its drag that holds in thin and thick air, or is told why not",
    async (times) => {
      const { status, summary, options } = await planWith({ drag: { nominalM2: 0.1, highM2: 0.1 * times } });
      const sedr = Number(/SEDR\s*=\s*(\S+)/.exec(readFileSync(path(file), "utf8"))[1]);
      const extraMps2 = ((times - 1) * sedr) / Math.hypot(...conjunction.ours.velocityMps);
      const spell = (startAt: number, durationS: number) => [
        { startAt, durationS, deltaVMps: { r: 0, t: -extraMps2 * durationS, n: 0 } },
      ];
      const densities = [0.7, 0.85, 1, 1.15, 1.3];
      const [option] = options;
      if (!option) {
        const isHigh = Math.hypot(...conjunction.ours.positionM) > 6_378_137 + 620_000;
        expect([status, summary]).toEqual([
          "falls_short",
          expect.stringMatching(isHigh ? /too high/ : /too (high|short)/),
        ]);
        const allTheTime = spell(earliestStartAt, (conjunction.tca - earliestStartAt) / SECOND - 120);
        // For the slowest encounter the 2D figure is far too low.
        const inThinAir = collisionProbability(applyBurns(conjunction, [withThrust(allTheTime[0], 0.7)])).pc;
        expect(Math.max(inThinAir, worstPc(allTheTime, densities))).toBeGreaterThan(0.8 * TARGET_PC);
        return;
      }
      const [{ startAt, durationS, deltaVMps }] = burnsOf(option);
      expect([options.length, option.kind, option.burns.length]).toEqual([1, "drag", 1]);
      expect(startAt).toBeGreaterThanOrEqual(earliestStartAt);
      expect(deltaVMps.t / (-extraMps2 * durationS)).toBeCloseTo(1, 5);
      expect(worstPc(spell(startAt, durationS), densities)).toBeLessThan(TARGET_PC);
      if (0.8 * durationS > 100 * 60)
        expect(worstPc(spell(earliestStartAt, 0.8 * durationS), densities)).toBeGreaterThan(TARGET_PC);
    },
  );
});
