import { mkdtempSync, readFileSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { expect, it, onTestFinished } from "vitest";
import { screenFleet } from "../../physics/screening/fleet-screen.ts";
import { rescreen } from "../../physics/screening/rescreen.ts";
import { HOUR, MINUTE } from "../../physics/time.ts";
import { readCatalog } from "../../src/catalog/read.ts";
import { asTle, elementSet } from "../catalog-builder.ts";
import { cpuMs, duration, percentile, report } from "./measure.ts";
import { astroz, baseline, CATALOG, gonogo, installRivals, type Job, START } from "./rivals.ts";

const [SENTINEL_1A, ISS, STARLINK] = [39634, 25544, 47139];
/** A case is repeated until it has had both, so that its median is of compiled code, as in a running bot. */
const [LEAST_RUNS, LEAST_CPU_MS] = [5, 3000];

const from = Date.parse(START);
const { hasAstroz } = await installRivals();
const catalog = await readCatalog([CATALOG]);
const speed = report(
  "Case",
  "Approaches",
  "Gonogo",
  "First run",
  "Baseline",
  "Faster by",
  "Target",
  "astroz",
);
const scale = report("Case", "Approaches", "CPU time", "Wall time", "Peak memory");

/** Objects on round orbits from about 400 to 900 km, evenly spaced through the catalogue. */
function fleetOf(size: number): number[] {
  const low = catalog.objects.filter(
    ({ revolutionsPerDay, eccentricity }) =>
      revolutionsPerDay > 14 && revolutionsPerDay < 15.4 && eccentricity < 0.01,
  );
  return Array.from(
    { length: size },
    (_, index) => low[Math.floor(((index + 0.5) * low.length) / size)]?.id ?? 0,
  );
}

/** Adds a row, and gives the ratio. `screening` returns how many approaches it found. */
async function compare(name: string, target: number, job: Job, screening: () => number) {
  let approaches = 0;
  const runs: number[] = [];
  while (runs.length < LEAST_RUNS || runs.reduce((sum, ms) => sum + ms) < LEAST_CPU_MS) {
    runs.push(cpuMs(() => (approaches = screening())));
  }
  const theirs = await baseline(job);
  const ratio = theirs.screenCpuMs / percentile(runs, 0.5);
  const times = [percentile(runs, 0.5), runs[0] ?? 0, theirs.screenCpuMs].map(duration);
  speed(name, `${approaches}`, ...times, `${ratio.toFixed(0)}×`, `${target}×`, await astrozCell(job));
  return { ratio, approaches, expected: theirs.approaches };
}

/** astroz propagates every object, so a week would add minutes to the run and say nothing new. */
async function astrozCell(job: Job): Promise<string> {
  if (job.hours > 24) return "";
  if (!hasAstroz) return "not installed";
  const result = await astroz(job);
  return `${duration(result.cpuMs)} (${result.approaches} found)`;
}

it.each([
  { name: "1 vehicle (Sentinel-1A), 24 h", primaries: [SENTINEL_1A], hours: 24, target: 50 },
  { name: "1 vehicle (ISS, 7 docked), 24 h", primaries: [ISS], hours: 24, target: 50 },
  { name: "1 vehicle (a Starlink), 7 days", primaries: [STARLINK], hours: 168, target: 50 },
  { name: "10 vehicles, 24 h", primaries: fleetOf(10), hours: 24, target: 30 },
  { name: "100 vehicles, 24 h", primaries: fleetOf(100), hours: 24, target: 15 },
])("screens $name", async ({ name, primaries, hours, target }) => {
  const vehicles = primaries.map((id) => ({ id, companions: [], hbrM: 6 }));
  const request = { vehicles, span: { from, to: from + hours * HOUR } };
  const job = { catalog: CATALOG, primaries, hours };
  const { ratio, approaches, expected } = await compare(
    name,
    target,
    job,
    () => screenFleet(catalog, request).hits.length,
  );
  expect(approaches).toBe(expected);
  expect(ratio).toBeGreaterThan(target);
});

it("re-screens 20 burns", async () => {
  const burns = Array.from({ length: 20 }, (_, index) => ({
    startAt: from + index * 5 * MINUTE,
    durationS: 10,
    deltaVMps: { r: 0, t: (index - 9.5) / 20, n: 0 },
  }));
  // The baseline knows no burns. It gets 20 copies of the vehicle, spread round the orbit so that they never meet.
  const ours = catalog.get(STARLINK);
  const copies = burns.map((_, index) =>
    elementSet({ epoch: from, ...ours, id: 99_900 + index, meanAnomalyDeg: index * 18 }),
  );
  const folder = mkdtempSync(join(tmpdir(), "gonogo-bench-"));
  onTestFinished(() => rmSync(folder, { recursive: true }));
  const job = { catalog: join(folder, "catalog.tle"), primaries: copies.map(({ id }) => id), hours: 168 };
  writeFileSync(job.catalog, readFileSync(CATALOG, "utf8") + asTle(...copies));

  const request = { ourId: STARLINK, except: [], companions: [], hbrM: 6, now: from, freshDays: 3 };
  const { ratio, approaches } = await compare("20 burns of that Starlink, 7 days, with Pc", 50, job, () => {
    const result = rescreen(
      catalog,
      request,
      burns.map((burn) => [burn]),
    );
    return result.status === "screened" ? result.byManoeuvre.flat().length : 0;
  });
  expect(approaches).toBeGreaterThan(0);
  expect(ratio).toBeGreaterThan(50);
});

it("runs the whole command for 10 vehicles and 72 h", async () => {
  const job = { catalog: CATALOG, primaries: fleetOf(10), hours: 72 };
  const [ours, theirs] = [await gonogo(job), await baseline(job)];
  const ratio = theirs.cpuMs / ours.cpuMs;
  const times = [ours.cpuMs, ours.cpuMs, theirs.cpuMs].map(duration);
  speed(
    "Whole process, 10 vehicles, 72 h",
    `${ours.approaches}`,
    ...times,
    `${ratio.toFixed(0)}×`,
    "40×",
    "",
  );
  expect(ours.approaches).toBe(theirs.approaches);
  expect(ratio).toBeGreaterThan(40);
});

it("screens 100 vehicles for 7 days in under 1 GB", async () => {
  const ours = await gonogo({ catalog: CATALOG, primaries: fleetOf(100), hours: 168 });
  const times = [ours.cpuMs, ours.wallMs].map(duration);
  scale(
    "Whole process, 100 vehicles, 7 days",
    `${ours.approaches}`,
    ...times,
    `${ours.peakMb.toFixed(0)} MB`,
  );
  expect(ours.peakMb).toBeLessThan(1000);
});
