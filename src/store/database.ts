import type { PgPool } from "bullmq";
import type { Logger } from "pino";
import { checkPlace, type Place } from "./backup/detect-copy.ts";
import { openEmbedded } from "./embedded/open.ts";
import { dataTables, type Mode, migrate, stampOf } from "./migrate.ts";
import { MIGRATIONS } from "./migrations.ts";
import { openPostgres } from "./postgres/open.ts";

/** Somewhere to send SQL. As with `pg`, a `bigint` comes back as a string. */
export interface Sql {
  /** Without `params`, `text` may hold several statements, and the rows are those of the last. */
  query<Row>(text: string, params?: unknown[]): Promise<Row[]>;
}

/** The store, which holds the logs, the outbox and BullMQ's jobs. */
export interface Database extends Sql {
  /**
   * Commits if `work` resolves and rolls back if it throws. Inside, use only the `sql` given: the embedded store
   * has one connection, so a query on the database itself would wait for ever.
   */
  transaction<T>(work: (sql: Sql) => Promise<T>): Promise<T>;
  /** The same database as BullMQ wants to see it. */
  pool: PgPool;
  /** The other processes that may be using the store. The embedded one has none. */
  peers?: Peers;
  /** A store in memory has none. */
  place?: Place;
  /** The folder of an embedded store on disk. */
  dir?: string;
  close(): Promise<void>;
}

/** Word between the processes on one store. It only saves them waiting: what counts is in the tables. */
export interface Peers {
  tell(topic: string): void;
  /** Also calls the listener after a lost connection, when word may have been missed. Returns how to stop. */
  hear(topic: string, listener: () => void): () => void;
}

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
