import { expect, it } from "vitest";
import type { BurnLimits } from "../../physics/avoidance/burn-limits.ts";
import { planScreenedOptions } from "../../physics/avoidance/screened-options.ts";
import { add, scale, unit } from "../../physics/orbit/vector.ts";
import { rescreen } from "../../physics/screening/rescreen.ts";
import { HOUR } from "../../physics/time.ts";
import { readCatalog } from "../../src/catalog/read.ts";
import { kestrel } from "../../tests/physics/avoidance/burn-cases.ts";
import { crossing } from "../catalog-builder.ts";
import { cpuMs, duration, percentile, report } from "./measure.ts";
import { CATALOG, START } from "./rivals.ts";

const STARLINK = 47139;
const RUNS = 5;
const BUDGET_MS = 2000;

const now = Date.parse(START);
const catalog = await readCatalog([CATALOG]);
const addRow = report("Case", "Burns in each option", "CPU time", "First run", "One impulse", "Ratio");

/** The scenario's covariances, on a crossing 40 m above a real vehicle in a crowded shell. */
function crossingAt(tca: number) {
  const [scenario, state] = [kestrel(), catalog.stateAt(STARLINK, tca)];
  const { positionM, velocityMps } = crossing(state);
  const other = { ...scenario.other, positionM: add(positionM, scale(unit(positionM), 40)), velocityMps };
  return { ...scenario, tca, ours: { ...scenario.ours, ...state }, other };
}

function measure(leadH: number, changes: Partial<BurnLimits>) {
  const conjunction = crossingAt(now + leadH * HOUR);
  const limits = {
    earliestStartAt: now + HOUR,
    keepOut: [],
    minDeltaVMps: 0,
    maxDeltaVMps: 1,
    targetPc: 3.2e-6,
    leastMissM: 0,
    lateS: 0,
    ...changes,
  };
  const request = { ourId: STARLINK, except: [], companions: [], hbrM: 6, now, freshDays: 3 };
  const traffic = {
    neighbours: [],
    redPc: 1e-4,
    rescreen: (manoeuvres) => rescreen(catalog, request, manoeuvres),
  };
  let options = [];
  const timesMs = Array.from({ length: RUNS }, () =>
    cpuMs(() => ({ options } = planScreenedOptions(conjunction, limits, traffic))),
  );
  return { options, ms: percentile(timesMs, 0.5), firstMs: timesMs[0] };
}

it.each([
  { leadH: 24, accelerationMps2: 1.4e-6 },
  { leadH: 72, accelerationMps2: 4.3e-7 },
])(
  "plans six sunlit arcs $leadH h ahead, with the re-screen, in under 2 s",
  ({ leadH, accelerationMps2 }) => {
    const { options, ms, firstMs } = measure(leadH, {
      accelerationMps2,
      maxDurationS: 1200,
      restS: 1800,
      sunlitOnly: true,
    });
    const impulse = measure(leadH, {});
    const counts = options.map(({ kind, burns }) => `${kind} ${burns.length}`).join(", ");
    addRow(
      `${leadH} h ahead`,
      counts,
      ...[ms, firstMs, impulse.ms].map(duration),
      `${(ms / impulse.ms).toFixed(1)}×`,
    );
    expect(options[0]).toMatchObject({
      kind: "min_dv",
      reachesTarget: true,
      rescreen: { status: "screened" },
    });
    expect(options[0].burns.length).toBeGreaterThanOrEqual(6);
    expect(ms / impulse.ms).toBeLessThan(4);
    expect(ms).toBeLessThan(BUDGET_MS);
  },
);
