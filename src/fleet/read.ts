import { createHash } from "node:crypto";
import { join, resolve } from "node:path";
import { type Fleet, notesSchema, teamSchema } from "../../policy/fleet/fleet.ts";
import { NO_RECORD } from "../../policy/fleet/record/tables.ts";
import { nameKey, type Vehicle, vehicleSchema } from "../../policy/fleet/vehicle.ts";
import { findLoadProblem } from "../../policy/flight-rules/checks.ts";
import type { KeptRecording } from "../../policy/flight-rules/simulation.ts";
import { rotaSchema } from "../../policy/rota/rota.ts";
import { applyClasses, readClasses } from "./classes.ts";
import { addContacts } from "./contacts.ts";
import { findEphemerisFiles } from "./ephemerides.ts";
import { type Folder, listFiles, readFolder, refuseAny } from "./folder.ts";
import { readRecord } from "./record.ts";
import { attachRunbooks } from "./runbooks.ts";
import { readRecordings } from "./telemetry.ts";
import { parseYaml, readYaml, validateYaml } from "./yaml-file.ts";

/** The folders under `records/` or `telemetry/`, each named as a vehicle's file. */
async function foldersFor(stems: string[], dir: string | undefined): Promise<Folder> {
  const folders = await readFolder(dir);
  const expected = stems.map((stem) => `${stem}/`).join(", ");
  refuseAny(
    folders,
    (name) => !stems.includes(name),
    `expected a folder named as its vehicle's file: ${expected}. Rename, move or delete it`,
  );
  return folders;
}

/** What a reading of the folder took in, so that the rest can be named. */
interface Coverage {
  /** Files that were read, in whole or in part. */
  read: string[];
  /** Files and sheets that a reader looked at and left. */
  unread: string[];
}

async function readVehicles(
  dir: string,
  root: Folder,
  coverage: Coverage,
): Promise<Pick<Fleet, "vehicles" | "recordings">> {
  const files = [...(await readFolder(root.get("vehicles")))]
    .filter(([name]) => name.endsWith(".yaml"))
    .map(([name, path]) => ({ stem: name.replace(/\.yaml$/, ""), path }));
  if (files.length === 0)
    throw new Error(`${join(dir, "vehicles")}: no vehicle files. Each vehicle needs one, such as sat-1.yaml`);
  const stems = files.map(({ stem }) => stem);
  const records = await foldersFor(stems, root.get("records"));
  const telemetry = await foldersFor(stems, root.get("telemetry"));
  const ephemerides = await findEphemerisFiles(stems, root.get("ephemerides"));
  coverage.read.push(...ephemerides.values());
  const classes = await readClasses(root.get("classes"));

  const vehicles: Vehicle[] = [];
  const recordings: KeptRecording[] = [];
  for (const { stem, path } of files) {
    const [recordDir, telemetryDir] = [records.get(stem), telemetry.get(stem)];
    const { record, unread = [] } = recordDir ? await readRecord(recordDir) : {};
    const { source, used } = applyClasses(await parseYaml(path), classes);
    const vehicle: Vehicle = { ...validateYaml(source, vehicleSchema(record ?? NO_RECORD)), record };
    if (used.length > 0) vehicle.classes = used.map(({ name }) => name);
    if (ephemerides.has(stem)) vehicle.ephemerisFile = ephemerides.get(stem);
    const twin = vehicles.find((other) => areConfused(other, vehicle));
    if (twin) throw new Error(`${path}: another file already has this name or catalogId (${twin.name})`);
    vehicles.push(vehicle);
    const recorded = telemetryDir
      ? await readRecordings(telemetryDir, vehicle)
      : new Map<string, KeptRecording>();
    recordings.push(...recorded.values());
    coverage.read.push(
      path,
      ...used.map((file) => file.path),
      ...recorded.keys(),
      ...(recordDir ? (await readFolder(recordDir)).values() : []),
    );
    coverage.unread.push(...unread);
  }
  const byStem = new Map(vehicles.map((vehicle, index) => [stems[index] ?? "", vehicle]));
  coverage.read.push(...(await addContacts(root.get("contacts"), byStem)));
  coverage.read.push(...(await attachRunbooks(root.get("runbooks"), vehicles)));
  for (const [index, vehicle] of vehicles.entries()) {
    const problem = findLoadProblem(vehicle);
    if (problem) throw new Error(`${files[index]?.path}: flightRules.loads: ${problem}`);
  }
  return { vehicles, recordings };
}

/** People and alerts name a vehicle without regard to letter case or punctuation. */
const areConfused = (a: Vehicle, b: Vehicle): boolean =>
  a.catalogId === b.catalogId || nameKey(a.name) === nameKey(b.name);

async function readRota(dir: string, path: string, team: Pick<Fleet, "people" | "approverGroup">) {
  // Who is in the user group is known only while the bot runs.
  const eligible = team.people.map((one) => ({ ...one, approver: one.approver || !!team.approverGroup }));
  const rota = await readYaml(path, rotaSchema(eligible));
  if (rota.calendar?.file) rota.calendar.file = resolve(dir, rota.calendar.file);
  return rota;
}

async function readNotes(path: string, vehicles: Vehicle[]): Promise<Fleet["notes"]> {
  const notes = await readYaml(path, notesSchema.default([]));
  const names = vehicles.map(({ name }) => name);
  const stray = notes.find(({ vehicle }) => !names.includes(vehicle));
  if (stray)
    throw new Error(`${path}: no vehicle is named "${stray.vehicle}". There are: ${names.join(", ")}`);
  return notes;
}

/** Stamps a fleet with the digest of its contents. */
export function withVersion(fleet: Omit<Fleet, "version">): Fleet {
  const contents = JSON.stringify({ ...fleet, version: undefined });
  return { ...fleet, version: createHash("sha256").update(contents).digest("hex").slice(0, 12) };
}

export const readFleet = (dir: string): Promise<Fleet> => readFiles(dir, { read: [], unread: [] });

/** Every file in a fleet folder, and every sheet of its workbooks, that has no effect on the fleet. */
export async function findUnreadFiles(dir: string): Promise<string[]> {
  const coverage: Coverage = { read: [], unread: [] };
  const { sky, rota } = await readFiles(dir, coverage);
  const read = new Set(
    [...coverage.read, ...sky.catalogs, rota?.calendar?.file ?? dir].map((path) => resolve(path)),
  );
  const others = (await listFiles(dir)).filter((path) => !read.has(resolve(path)));
  return [...new Set([...others, ...coverage.unread])].sort();
}

async function readFiles(dir: string, coverage: Coverage): Promise<Fleet> {
  const root = await readFolder(dir);
  const [teamFile, rotaFile, notesFile] = ["fleet", "rota", "notes"].map((stem) => root.get(`${stem}.yaml`));
  if (!teamFile)
    throw new Error(`${dir} has no fleet.yaml. Write a folder to start from with: gonogo init ${dir}`);
  refuseAny(
    root,
    (name) => /(note|rota).*\.yaml$/.test(name) && name !== "notes.yaml" && name !== "rota.yaml",
    "only rota.yaml and notes.yaml are read. Rename it, or move it out of the fleet folder",
  );
  const team = await readYaml(teamFile, teamSchema);
  const { vehicles, recordings } = await readVehicles(dir, root, coverage);
  coverage.read.push(...[teamFile, rotaFile, notesFile].filter((path) => path !== undefined));
  return withVersion({
    ...team,
    sky: { ...team.sky, catalogs: team.sky.catalogs.map((file) => resolve(dir, file)) },
    vehicles,
    rota: rotaFile ? await readRota(dir, rotaFile, team) : undefined,
    notes: notesFile ? await readNotes(notesFile, vehicles) : [],
    recordings,
  });
}
