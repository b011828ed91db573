import { readFileSync } from "node:fs";
import { expect, it } from "vitest";
import { readCdms } from "../../physics/formats/cdm/cdm.ts";
import { conjunctionOf } from "../../physics/formats/cdm/conjunction.ts";
import { assessRisk } from "../../physics/probability/risk.ts";
import { assetPath } from "../../src/assets.ts";
import { cpuMs, duration, percentile, report } from "./measure.ts";

const row = report("Case", "Median", "95th percentile", "First run", "Target");

it("assesses a fast encounter in under 10 ms", () => {
  const cdms = readCdms(readFileSync(assetPath("fixtures/scenarios/conjunction/CDM-0412.cdm"), "utf8"));
  const runs = Array.from({ length: 200 }, () =>
    cpuMs(() => cdms.map((cdm) => assessRisk(conjunctionOf(cdm, 0, 5)))),
  );
  const times = [percentile(runs, 0.5), percentile(runs, 0.95), runs[0] ?? 0];
  row("Risk of a fast encounter", ...times.map(duration), "10 ms");
  expect(percentile(runs, 0.5)).toBeLessThan(10);
});
