import { execFile } from "node:child_process";
import { existsSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { promisify } from "node:util";
import { assetPath } from "../../src/assets.ts";

const VENV = process.env.GONOGO_BENCH_VENV ?? join(tmpdir(), "gonogo-bench-venv");
const PYTHON = join(VENV, "bin", "python");
const BASELINE = assetPath("../shared/screen_baseline.py");

export const CATALOG = assetPath("../shared/reference/catalog/2024-09-17.tle");
export const START = "2024-09-17T12:00:00Z";
const THRESHOLD_KM = 5;

export interface Job {
  catalog: string;
  primaries: number[];
  hours: number;
}

/** Idle threads of numpy's linear algebra spin, which would count against the baseline. */
const run = (command: string, ...args: string[]) =>
  promisify(execFile)(command, args, { env: { ...process.env, OPENBLAS_NUM_THREADS: "1" }, maxBuffer: 1e8 });

/** Makes a Python environment outside the project. Says whether astroz could be installed too. */
export async function installRivals(): Promise<{ hasAstroz: boolean }> {
  for (const path of [BASELINE, CATALOG])
    if (!existsSync(path)) throw new Error(`The benchmark needs ${path}`);
  if (!existsSync(PYTHON)) await run("python3", "-m", "venv", VENV);
  const install = (...names: string[]) => run(PYTHON, "-m", "pip", "install", "--quiet", ...names);
  await install("sgp4", "numpy", "scipy");
  return { hasAstroz: await install("astroz").then(Boolean, () => false) };
}

const flags = ({ catalog, primaries, hours }: Job): string[] =>
  [catalog, "--primary", primaries, "--start", START, "--hours", hours, "--threshold-km", THRESHOLD_KM].map(
    String,
  );

async function wholeProcess(...command: string[]) {
  const { stdout, stderr } = await run(PYTHON, assetPath("tests/bench/usage.py"), ...command);
  const notes = stderr.trim().split("\n");
  const usage: { cpuMs: number; wallMs: number; peakMb: number } = JSON.parse(notes.pop() ?? "");
  return { ...usage, approaches: JSON.parse(stdout).length, lastNote: notes.pop() ?? "" };
}

/** The baseline as a process, and its own figure for the time after loading. */
export async function baseline(job: Job) {
  const result = await wholeProcess(PYTHON, BASELINE, ...flags(job));
  return { ...result, screenCpuMs: JSON.parse(result.lastNote).screen_cpu_s * 1000 };
}

/** `gonogo screen` as a process. */
export const gonogo = (job: Job) =>
  wholeProcess(process.execPath, assetPath("dist/src/cli/main.js"), "screen", ...flags(job), "--json");

/** astroz, after loading. */
export async function astroz({
  catalog,
  primaries,
  hours,
}: Job): Promise<{ cpuMs: number; approaches: number }> {
  const args = [catalog, primaries, START, hours, THRESHOLD_KM].map(String);
  return JSON.parse((await run(PYTHON, assetPath("tests/bench/astroz_screen.py"), ...args)).stdout);
}
