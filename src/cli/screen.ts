import { setFlagsFromString } from "node:v8";
import { Command, InvalidArgumentError } from "commander";
import {
  clipCoverage,
  coverageOf,
  type Ephemeris,
  findUncovered,
} from "../../physics/ephemeris/ephemeris.ts";
import { catalogId, type ElementFile } from "../../physics/formats/element-set.ts";
import { type Catalog, catalogOf, medianEpoch } from "../../physics/screening/catalog.ts";
import { buildEphemerisTracks } from "../../physics/screening/ephemeris-track.ts";
import { lifetimeIn } from "../../physics/screening/lifetime.ts";
import { haveSameElements, type Orbiter } from "../../physics/screening/orbiter.ts";
import { DEFAULT_THRESHOLD_M } from "../../physics/screening/screen.ts";
import { coastingTrack } from "../../physics/screening/track.ts";
import { DAY, HOUR, type Instant, iso, SECOND, type Span } from "../../physics/time.ts";
import { screenInSlices, threadsFor } from "../catalog/parallel.ts";
import { readCatalogFile } from "../catalog/read.ts";
import { type SliceRow, type SliceSearch, screenTracks } from "../catalog/slice.ts";
import { positiveNumber, positiveUpTo, time } from "./arguments.ts";
import { table } from "./table.ts";

interface Flags {
  primary: number[];
  ephemeris?: string;
  start?: Instant;
  hours: number;
  thresholdKm: number;
  json?: boolean;
}

const MAX_HOURS = 31 * 24;
/** By this age an element set is wrong by more than the usual threshold. */
const STALE_DAYS = 7;
/** SGP4 has no meaning this far from an epoch, and takes long to say so. */
const USELESS_DAYS = 3650;
const PROGRESS_EVERY_MS = 2 * SECOND;

/** `gonogo screen`: close approaches between some objects and a catalogue. */
export function screenCommand(): Command {
  return new Command("screen")
    .description("find every close approach between your vehicles and a catalogue")
    .argument("<CATALOG...>", "files of TLE, 3LE, or OMM as JSON or CSV")
    .requiredOption("--primary <ID[,ID]>", "catalogue numbers of your vehicles", ids)
    .option("--ephemeris <FILE>", "screen one vehicle on its own OEM, in KVN or XML")
    .option("--start <TIME>", "start of the window, in UTC (default: now)", time)
    .option("--hours <H>", `length of the window, up to ${MAX_HOURS}`, positiveUpTo(MAX_HOURS), 72)
    .option(
      "--threshold-km <D>",
      "greatest miss distance to report",
      positiveNumber,
      DEFAULT_THRESHOLD_M / 1000,
    )
    .option("--json", "print one JSON document")
    .action(run);
}

async function run(files: string[], flags: Flags, command: Command): Promise<void> {
  if (flags.ephemeris !== undefined && flags.primary.length > 1)
    command.error("error: an ephemeris is of one vehicle, so give one --primary", { exitCode: 2 });
  spareCompiler();
  const ephemeris = flags.ephemeris === undefined ? undefined : await loadEphemeris(flags.ephemeris);
  const catalog = await readAll(files);
  const from = flags.start ?? Date.now();
  const span = { from, to: from + flags.hours * HOUR };
  const primaries = ephemeris ? [] : flags.primary.map((id) => primaryOf(catalog, id, span));
  const search = { primaries, span, thresholdM: flags.thresholdKm * 1000 };
  const decayed = new Set(catalog.objects.filter((object) => !lifetimeIn(object, span)));
  const others = catalog.objects.filter((object) => !decayed.has(object));
  for (const caveat of caveats(catalog, [...decayed], search)) console.error(caveat);
  const rows = ephemeris
    ? flags.primary.flatMap((id) => screenOnEphemeris(catalog, id, ephemeris, search))
    : await screenInSlices(search, others, threadsFor(search, others), progress());
  const screened = ephemeris ? clipCoverage(ephemeris, span) : [span];
  console.log(
    flags.json
      ? JSON.stringify(rows.map(asJson), null, 2)
      : asText(rows, catalog, screened, search.thresholdM),
  );
}

/**
 * Compiling takes two fifths of a short run. Escape analysis is its dearest pass, and SGP4's set-up, which is over
 * this size, its dearest function. Neither earns its cost back, even in a screen of a hundred vehicles for a week.
 */
const spareCompiler = (): void => setFlagsFromString("--no-turbo-escape --max-optimized-bytecode-size=5500");

/** Its reader is slow to load, and most screens have none. */
const loadEphemeris = async (path: string): Promise<Ephemeris> =>
  (await import("../catalog/read-ephemeris.ts")).readEphemerisFile(path);

/** Screens what the ephemeris covers of the window, and names the rest. */
function screenOnEphemeris(
  catalog: Catalog,
  id: number,
  ephemeris: Ephemeris,
  search: SliceSearch,
): SliceRow[] {
  const { span, thresholdM } = search;
  const orbiter = catalog.get(id);
  const tracks = buildEphemerisTracks(ephemeris, span, orbiter).map((track) => ({ ...track, id }));
  const covered = coverageOf(ephemeris);
  if (tracks.length === 0)
    throw new Error(
      `The ephemeris runs ${formatSpans(covered)}, which is outside the window. Check --start.`,
    );
  const stated = catalogId(ephemeris.objectId);
  if (stated !== undefined && stated !== id)
    console.error(`The ephemeris's OBJECT_ID is ${stated}, not ${id}.`);
  for (const caveat of ephemeris.caveats) console.error(`The ephemeris: ${caveat}`);
  const ageDays = (span.from - ephemeris.createdAt) / DAY;
  if (ageDays > STALE_DAYS)
    console.error(`The ephemeris was made ${ageDays.toFixed(0)} days before the start.`);
  const uncovered = findUncovered(covered, span);
  if (uncovered.length > 0)
    console.error(`Not screened ${formatSpans(uncovered)}: the ephemeris does not cover that time.`);
  const docked = catalog.objects.filter(
    (other) => orbiter && other !== orbiter && haveSameElements(other, orbiter),
  );
  if (docked.length > 0) console.error(`Taken as docked to ${id}, having its elements: ${list(docked)}`);
  return screenTracks(tracks, catalog.objects, thresholdM);
}

const formatSpans = (spans: Span[]): string =>
  spans.map(({ from, to }) => `from ${iso(from)} to ${iso(to)}`).join(" and ");

/** A bad file is named and fails the run, but the others are still screened. */
async function readAll(files: string[]): Promise<Catalog> {
  const read: ElementFile[] = [];
  for (const result of await Promise.allSettled(files.map(readCatalogFile))) {
    if (result.status === "fulfilled") read.push(result.value);
    else console.error(result.reason.message);
  }
  if (read.length === 0) throw new Error("Nothing was screened.");
  if (read.length < files.length) process.exitCode = 1;
  const catalog = catalogOf(...read);
  if (catalog.leftOut.length > 0) console.error(`Left out ${count(catalog.leftOut, "element set")}:`);
  for (const { id, where, reason } of catalog.leftOut) console.error(`  ${id ?? "?"} (${where}): ${reason}`);
  return catalog;
}

function primaryOf(catalog: Catalog, id: number, span: Span): Orbiter {
  const orbiter = catalog.get(id);
  if (!orbiter) throw new Error(`${id} is not in the catalogue.`);
  const [epoch, start] = [iso(orbiter.epoch), iso(span.from)];
  if (daysBetween(orbiter.epoch, span.from) > USELESS_DAYS || !coastingTrack(orbiter, span)) {
    throw new Error(
      `SGP4 cannot follow ${id} from its epoch, ${epoch}, to the start, ${start}. Check --start.`,
    );
  }
  return orbiter;
}

/** Warnings about what the screening left out or cannot be trusted for. */
function* caveats(
  { objects }: Catalog,
  decayed: Orbiter[],
  { primaries, span }: SliceSearch,
): Generator<string> {
  if (decayed.length > 0)
    yield `Left out ${count(decayed, "object")} that SGP4 has decayed: ${list(decayed)}`;
  const bulkDays = daysBetween(medianEpoch(objects) ?? span.from, span.from);
  if (bulkDays > STALE_DAYS)
    yield `The catalogue dates from ${bulkDays.toFixed(0)} days from the start. Do not rely on it.`;
  for (const primary of primaries) {
    const docked = objects.filter((other) => other !== primary && haveSameElements(other, primary));
    if (docked.length > 0) yield `Taken as docked to ${primary.id}, having its elements: ${list(docked)}`;
    const days = daysBetween(primary.epoch, span.from);
    if (days > STALE_DAYS && bulkDays <= STALE_DAYS)
      yield `The epoch of ${primary.id} is ${days.toFixed(0)} days from the start.`;
    const end = lifetimeIn(primary, span)?.to ?? span.to;
    if (end < span.to)
      yield `SGP4 has ${primary.id} decay at ${iso(end)}, so it is screened only until then.`;
  }
}

const daysBetween = (a: Instant, b: Instant): number => Math.abs(a - b) / DAY;

const count = ({ length }: readonly unknown[], noun: string, plural = `${noun}s`): string =>
  `${length} ${length === 1 ? noun : plural}`;

const list = (objects: readonly Orbiter[]): string => objects.map(({ id }) => id).join(", ");

/** Says nothing on a short run. */
function progress(): (share: number) => void {
  let lastAt = performance.now();
  return (share) => {
    if (share === 1 || performance.now() - lastAt < PROGRESS_EVERY_MS) return;
    lastAt = performance.now();
    console.error(`Screened ${Math.floor(share * 100)} % of the catalogue`);
  };
}

const asJson = (row: SliceRow) => ({
  ...row,
  tca: iso(row.tca),
  missM: Number(row.missM.toFixed(3)),
  relativeSpeedMps: Number(row.relativeSpeedMps.toFixed(3)),
});

function asText(rows: SliceRow[], catalog: Catalog, screened: Span[], thresholdM: number): string {
  const summary = `${count(rows, "approach", "approaches")} within ${thresholdM / 1000} km among ${count(catalog.objects, "object")}, ${formatSpans(screened)}.`;
  const named = (id: number) => `${id} ${catalog.get(id)?.name.replace(`Object ${id}`, "") ?? ""}`;
  const cells = rows.map(({ tca, primary, secondary, missM, relativeSpeedMps }) => [
    iso(tca).replace("T", " ").replace("Z", ""),
    `${missM.toFixed(0)} m`.padStart(7),
    `${relativeSpeedMps.toFixed(relativeSpeedMps < 10 ? 2 : 0)} m/s`.padStart(9),
    named(primary),
    named(secondary),
  ]);
  const headings = ["Closest approach (UTC)", "   Miss", "    Speed", "Primary", "Secondary"];
  return rows.length > 0 ? `${table(headings, cells)}\n\n${summary}` : summary;
}

function ids(text: string, earlier: number[] = []): number[] {
  const given = text.split(",").map((part) => {
    const id = catalogId(part.trim());
    if (id === undefined) throw new InvalidArgumentError("Give catalogue numbers, such as 25544,48274.");
    return id;
  });
  return [...new Set([...earlier, ...given])];
}
