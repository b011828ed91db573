import { readdirSync, readFileSync } from "node:fs";
import { expect, it } from "vitest";
import { assetPath } from "../../src/assets.ts";
import { runScan } from "../cli/run-scan.ts";

const reference = (...names: string[]) => assetPath("../shared/reference/telemetry", ...names);
const readRows = (path) =>
  readFileSync(path, "utf8")
    .trim()
    .split("\n")
    .slice(1)
    .map((line) => line.split(","));
const meet = (a, b) => a.fromMin <= b.toMin && b.fromMin <= a.toMin;

it("matches Telemanom's F0.5 on SMAP and Curiosity, and flags at most 5 % of healthy time", async () => {
  const labels = readRows(reference("anomalies.csv"));
  const total = { found: 0, falseAlarms: 0, healthyMin: 0, flaggedMin: 0 };
  for (const name of readdirSync(reference("flight"))) {
    const { spans } = await runScan(reference("flight", name), reference("healthy", name));
    const anomalies = labels
      .filter(([channel]) => `${channel}.csv` === name)
      .map(([, from, to]) => ({ fromMin: Number(from), toMin: Number(to) }));
    const healthy = readRows(reference("flight", name))
      .map(([minute]) => ({ fromMin: Number(minute), toMin: Number(minute) }))
      .filter((minute) => !anomalies.some((anomaly) => meet(anomaly, minute)));
    total.found += anomalies.filter((anomaly) => spans.some((span) => meet(anomaly, span))).length;
    total.falseAlarms += spans.filter((span) => !anomalies.some((anomaly) => meet(anomaly, span))).length;
    total.healthyMin += healthy.length;
    total.flaggedMin += healthy.filter((minute) => spans.some((span) => meet(minute, span))).length;
  }
  const [precision, recall] = [total.found / (total.found + total.falseAlarms), total.found / labels.length];
  const f05 = (1.25 * precision * recall) / (0.25 * precision + recall);
  const flagged = total.flaggedMin / total.healthyMin;
  console.log({ ...total, f05, flagged });
  expect(f05).toBeGreaterThanOrEqual(0.86);
  expect(flagged).toBeLessThanOrEqual(0.05);
});
