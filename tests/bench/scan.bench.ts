import { spawnSync } from "node:child_process";
import { mkdtempSync, readFileSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { parse } from "csv-parse/sync";
import { expect, it, onTestFinished } from "vitest";
import { assetPath } from "../../src/assets.ts";
import { CHANNELS, seedNoise } from "../simulated-channels.ts";
import { cpuMs, duration, report } from "./measure.ts";

const WEEK_MIN = 7 * 24 * 60;
const KINDS = Object.values(CHANNELS);
const FIELDS = Array.from({ length: 500 }, (_, index) => `channel${index}`);
/** One channel in 25 jumps for an hour. */
const isFaulty = (index) => index % 25 === 0;
const FAULT_MIN = WEEK_MIN + 5000;

const row = report("Case", "CPU", "Peak memory", "csv-parse alone", "Ratio");

function writeWeek(path, fromMin) {
  const noise = seedNoise(fromMin + 1);
  const lines = Array.from({ length: WEEK_MIN }, (_, offset) => {
    const minute = fromMin + offset;
    const jump = minute >= FAULT_MIN && minute < FAULT_MIN + 60 ? 1e4 : 0;
    const values = FIELDS.map(
      (_, index) => KINDS[index % KINDS.length](minute + index, noise) + (isFaulty(index) ? jump : 0),
    );
    return [minute, ...values.map((value) => Math.round(value * 1e4) / 1e4)].join();
  });
  writeFileSync(path, [["minute", ...FIELDS].join(), ...lines].join("\n"));
}

it("scans 500 channels of a week against a healthy week in 10 s and 300 MB", () => {
  const dir = mkdtempSync(join(tmpdir(), "gonogo-scan-"));
  onTestFinished(() => rmSync(dir, { recursive: true }));
  const [healthy, flight] = [join(dir, "healthy.csv"), join(dir, "flight.csv")];
  writeWeek(healthy, 0);
  writeWeek(flight, WEEK_MIN);

  const command = [
    process.execPath,
    assetPath("dist/src/cli/main.js"),
    "scan",
    flight,
    "--healthy",
    healthy,
    "--json",
  ];
  const { stdout, stderr } = spawnSync("python3", [assetPath("tests/bench/usage.py"), ...command], {
    encoding: "utf8",
  });
  const usage = JSON.parse(stderr);
  const baselineMs = cpuMs(() =>
    [healthy, flight].map((path) => parse(readFileSync(path), { on_record: () => null })),
  );
  const ratio = (usage.cpuMs / baselineMs).toFixed(2);
  row(
    "500 channels, a week",
    duration(usage.cpuMs),
    `${usage.peakMb.toFixed(0)} MB`,
    duration(baselineMs),
    ratio,
  );

  const found = new Set(JSON.parse(stdout).map(({ field }) => field));
  const faulty = FIELDS.filter((_, index) => isFaulty(index));
  expect(faulty.filter((field) => !found.has(field))).toEqual([]);
  // Random noise now and then does something that it did not do in the healthy week.
  expect(found.size - faulty.length).toBeLessThanOrEqual(FIELDS.length / 100);
  expect(usage.cpuMs).toBeLessThan(10_000);
  expect(usage.peakMb).toBeLessThan(300);
});
