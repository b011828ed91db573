import { describe, expect, it } from "vitest";
import { applyBurns, type Burn } from "../../physics/avoidance/burn.ts";
import { setUpProblem } from "../../physics/avoidance/search/problem.ts";
import { magnitude, type Rtn } from "../../physics/orbit/vector.ts";
import type { Conjunction } from "../../physics/probability/conjunction.ts";
import { pc2d } from "../../physics/probability/encounter-plane.ts";
import { collisionProbability } from "../../physics/probability/risk.ts";
import { HOUR, MINUTE, SECOND } from "../../physics/time.ts";
import { runPlan } from "../cli/run-plan.ts";
import { planBurns, withThrust } from "../physics/avoidance/burn-cases.ts";
import { secondOpinion, simplerOpinions } from "../physics/probability/second-opinion.ts";
import { path, red } from "./red-messages.ts";

const TARGET_PC = 3.2e-6;

async function offered(file: string) {
  const { options } = JSON.parse(await runPlan(path(file), "--json"));
  return (options as { kind: string; burnAt: string; deltaVMps: Rtn; missM: number; pc: number }[]).map(
    (option) => ({
      ...option,
      burn: { startAt: Date.parse(option.burnAt), durationS: 0, deltaVMps: option.deltaVMps },
    }),
  );
}

function reachesTarget(conjunction: Conjunction, burn: Burn): boolean {
  const after = applyBurns(conjunction, [burn]);
  return pc2d(after) <= TARGET_PC && collisionProbability(after).pc <= TARGET_PC;
}

it("has eleven red messages to plan for", () => expect(red).toHaveLength(11));

describe.each(red)("$name", ({ file, conjunction, earliestStartAt }) => {
  it("gets burns that reach the target by a separate propagation", async () => {
    const options = await offered(file);
    expect(options.map(({ kind }) => kind).slice(0, 2)).toEqual(["min_dv", "latest"]);
    for (const { burn, missM, pc } of options) {
      const check = secondOpinion(conjunction, burn);
      expect(Math.max(pc, check.pc2d)).toBeLessThan(TARGET_PC);
      expect(Math.abs(check.missM - missM)).toBeLessThan(1);
      expect(burn.startAt).toBeGreaterThanOrEqual(earliestStartAt);
      expect(magnitude(burn.deltaVMps)).toBeLessThanOrEqual(1);
    }
  });

  it("gets burns that reach it with 3 % less or more thrust, and by simpler methods", async () => {
    for (const { burn } of await offered(file)) {
      const offThrust = [0.97, 1.03].map((share) => secondOpinion(conjunction, withThrust(burn, share)).pc2d);
      expect(Math.max(...offThrust, ...simplerOpinions(conjunction, burn))).toBeLessThan(TARGET_PC);
    }
  });

  const limits = {
    earliestStartAt,
    keepOut: [],
    minDeltaVMps: 0,
    maxDeltaVMps: 1,
    targetPc: TARGET_PC,
    leastMissM: 0,
    lateS: 0,
  };

  it("gets electric burns that reach the target, on time and two minutes late", () => {
    const options = planBurns(conjunction, {
      ...limits,
      accelerationMps2: 1e-5,
      leastMissM: 1000,
      lateS: 120,
    });
    expect(options.length).toBeGreaterThan(1);
    for (const {
      burns: [burn],
      outcome,
      reachesTarget,
    } of options) {
      const onTime = secondOpinion(conjunction, burn);
      const late = secondOpinion(conjunction, { ...burn, startAt: burn.startAt + 120 * SECOND });
      expect(reachesTarget).toBe(true);
      expect(Math.max(outcome.pc, onTime.pc2d, late.pc2d)).toBeLessThan(TARGET_PC);
      expect(onTime.missM).toBeGreaterThan(1000);
    }
  });

  it.each([
    { share: 0.95, margins: "with", passes: setUpProblem(conjunction, limits).target.verified },
    { share: 0.75, margins: "without", passes: ([burn]: Burn[]) => reachesTarget(conjunction, burn) },
  ])(
    "has no burn along the track of $share times min_dv that works $margins the margins",
    async ({ share, passes }) => {
      const [least] = await offered(file);
      const mps = share * magnitude(least?.deltaVMps ?? { r: 1, t: 1, n: 1 }) - 1e-4;
      const better: Burn[] = [];
      for (let startAt = earliestStartAt; startAt < conjunction.tca; ) {
        const burns = [mps, -mps].map((t) => ({ startAt, durationS: 0, deltaVMps: { r: 0, t, n: 0 } }));
        better.push(...burns.filter((burn) => passes([burn])));
        startAt +=
          Math.min(startAt - earliestStartAt, conjunction.tca - startAt) < 4 * HOUR
            ? 3 * MINUTE
            : 37 * MINUTE;
      }
      expect(better).toEqual([]);
    },
  );
});
