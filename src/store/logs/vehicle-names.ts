import type { RuleSets, VehicleLogs } from "../../../handlers/ports/logs.ts";
import { type Fleet, logIdFor } from "../../../policy/fleet/fleet.ts";
import {
  type FleetMatch,
  type KnownVehicle,
  matchFleet,
  withAllNames,
} from "../../../policy/fleet/renames.ts";
import type { Database, Sql } from "../database.ts";

// Which log belongs to which vehicle, across changes of name and of catalogue id.

/** The first names of the vehicles that have an event in their log or in their log of flight rules. */
async function readUsedLogIds(sql: Sql): Promise<Set<string>> {
  const rows = await sql.query<{ id: string }>("select id from logs where version > 0");
  return new Set(rows.map(({ id }) => id.replace(/^rule:/, "")));
}

/** A store of 0.1.0 has no list of vehicles, but it has every fleet that it ran with, in no order. */
async function recallVehicles(sql: Sql, fleet: Fleet, used: Set<string>): Promise<KnownVehicle[]> {
  const byName = new Map<string, KnownVehicle>();
  for (const { id } of await sql.query<{ id: string }>("select id from messages where id like 'fleet:%'")) {
    const [row] = await sql.query<{ source: string }>("select source from messages where id = $1", [id]);
    const { vehicles }: Fleet = JSON.parse(JSON.parse(row?.source ?? ""));
    for (const { name, catalogId } of vehicles) {
      const kept = byName.get(name);
      const stillSo = fleet.vehicles.some((one) => one.catalogId === kept?.catalogId && one.name === name);
      if (!stillSo) byName.set(name, { name, catalogId, names: [name], inFleet: true });
    }
  }
  const all = [...byName.values()];
  const logged = all.filter(({ name }) => used.has(name));
  // A name with no events gives way to an earlier name of the same vehicle that has some.
  return all.filter(
    (one) => used.has(one.name) || !logged.some(({ catalogId }) => catalogId === one.catalogId),
  );
}

export async function readKnownVehicles(sql: Sql): Promise<KnownVehicle[]> {
  // A command that only reads does not migrate the store, which may then lack the table.
  const migrated = (await sql.query("select where to_regclass('vehicles') is not null")).length > 0;
  const rows = migrated
    ? await sql.query<{ vehicle: string }>("select vehicle from vehicles order by position")
    : [];
  return rows.map(({ vehicle }) => JSON.parse(vehicle));
}

/** How a fleet's vehicles match those that the store knows. It changes nothing. */
export async function matchStoredVehicles(sql: Sql, fleet: Fleet): Promise<FleetMatch> {
  const used = await readUsedLogIds(sql);
  const listed = await readKnownVehicles(sql);
  const known = listed.length > 0 ? listed : await recallVehicles(sql, fleet, used);
  return matchFleet(known, fleet.vehicles, ({ names }) => names.some((name) => used.has(name)));
}

function applyMatch(fleet: Fleet, { known, problems }: FleetMatch): Fleet {
  if (problems.length > 0) throw new Error(problems.join("\n"));
  return { ...fleet, vehicles: withAllNames(fleet.vehicles, known) };
}

/** The fleet with each vehicle tied to its log, for a reader. Throws if they cannot be told apart. */
export const identifyFleet = async (sql: Sql, fleet: Fleet): Promise<Fleet> =>
  applyMatch(fleet, await matchStoredVehicles(sql, fleet));

/** The same for a bot that puts the fleet in force, so the store remembers it. */
export function registerFleet(
  database: Database,
  fleet: Fleet,
): Promise<{ fleet: Fleet; changes: string[] }> {
  return database.transaction(async (sql) => {
    await sql.query("lock table vehicles in exclusive mode");
    const match = await matchStoredVehicles(sql, fleet);
    const identified = applyMatch(fleet, match);
    await sql.query("delete from vehicles");
    for (const [position, vehicle] of match.known.entries())
      await sql.query("insert into vehicles values ($1, $2)", [position, JSON.stringify(vehicle)]);
    return { fleet: identified, changes: match.changes };
  });
}

/** Logs that answer to any name that a vehicle has had. */
export const logsByName = (logs: VehicleLogs, fleet: () => Fleet): VehicleLogs => ({
  ...logs,
  append: (name, ...rest) => logs.append(logIdFor(fleet(), name), ...rest),
  state: (name) => logs.state(logIdFor(fleet(), name)),
});

/** Rule sets that answer to any name that a vehicle has had. */
export const ruleSetsByName = (rules: RuleSets, fleet: () => Fleet): RuleSets => ({
  ...rules,
  append: (name, decide) => rules.append(logIdFor(fleet(), name), decide),
  load: (name) => rules.load(logIdFor(fleet(), name)),
  events: (name) => rules.events(logIdFor(fleet(), name)),
});
