import type { Logger } from "pino";
import { checkPlace } from "./backup/detect-copy.ts";
import type { Database } from "./database.ts";
import { openEmbedded } from "./embedded/open.ts";
import { dataTables, type Mode, migrate, stampOf } from "./migrate.ts";
import { MIGRATIONS } from "./migrations.ts";
import { openPostgres } from "./postgres/open.ts";

interface DatabaseOptions {
  /** The data folder, which other files may share. Without one the store is in memory. */
  dir?: string | undefined;
  /** A PostgreSQL server, to use instead of the folder. */
  url?: string | undefined;
  mode: Mode;
  log: Logger;
}

/** Connects to the store as it is. Throws if it is in use or cannot be reached. */
export const connect = ({ dir, url, log }: Omit<DatabaseOptions, "mode">): Promise<Database> =>
  url ? openPostgres(url, log) : openEmbedded(dir, log);

/** Opens the store, creating or upgrading it. Throws if it is in use, of the other mode, or from a newer Gonogo. */
export async function openDatabase(options: DatabaseOptions): Promise<Database> {
  const database = await connect(options);
  try {
    await migrate(database, options.mode, MIGRATIONS);
    if (options.mode === "real") await checkPlace(database, options.log);
    return database;
  } catch (error) {
    await database.close();
    throw error;
  }
}

/** Empties a simulated store for a fresh run. Close its queue first. */
export function wipe(database: Database): Promise<void> {
  return database.transaction(async (sql) => {
    if ((await stampOf(sql)) !== "simulated") {
      throw new Error("This store holds real operations, so it cannot be wiped.");
    }
    await sql.query(`truncate ${(await dataTables(sql)).join(", ")} restart identity`);
  });
}
