import pg from "pg";
import type { Logger } from "pino";
import { SECOND } from "../../../physics/time.ts";
import type { Database, Place, Sql } from "../database.ts";
import { PostgresPeers } from "./peers.ts";

const settingsFor = (url: string): pg.PoolConfig => ({
  connectionString: url,
  application_name: "gonogo",
  options: "-c search_path=public,bullmq -c synchronous_commit=on",
  keepAlive: true,
  keepAliveInitialDelayMillis: 10 * SECOND,
  connectionTimeoutMillis: 10 * SECOND,
  // A process that freezes while it holds a vehicle's log must not hold up the others.
  idle_in_transaction_session_timeout: 10 * SECOND,
});

/** A server that vanishes without closing its connections would otherwise keep a job waiting for minutes. */
const QUERY_TIMEOUT_MS = 60 * SECOND;

function sqlOn(session: pg.Pool | pg.PoolClient): Sql {
  return {
    async query<Row>(text: string, params?: unknown[]) {
      // Several statements give a list of results.
      return ([await session.query(text, params)].flat().at(-1)?.rows ?? []) as Row[];
    },
  };
}

function poolFor(settings: pg.PoolConfig, log: Logger): pg.Pool {
  const pool = new pg.Pool(settings).setMaxListeners(0);
  pool.on("error", (error) => log.warn(`A connection to PostgreSQL was lost: ${error.message}`));
  // A connection that is lost while in use fails its next query. Without a listener, the error event would also end the process.
  pool.on("connect", (client) => client.on("error", () => {}));
  return pool;
}

async function transact<T>(pool: pg.Pool, work: (sql: Sql) => Promise<T>): Promise<T> {
  const client = await pool.connect();
  try {
    await client.query("begin");
    const result = await work(sqlOn(client));
    await client.query("commit");
    client.release();
    return result;
  } catch (error) {
    // Ending the connection rolls back, whatever state it is in.
    client.release(true);
    throw error;
  }
}

/** Loading a dump makes the tables anew, in this cluster or another. */
function placeOn(sql: Sql): Place {
  const current = async () => {
    const [row] = await sql.query<{ mark: string }>(
      `select concat_ws(' ', system_identifier, current_database(), 'store_stamp'::regclass::oid) as mark
       from pg_control_system()`,
    );
    return String(row?.mark);
  };
  return {
    bears: async (mark) => mark === (await current()),
    mark: async (record) => void (await record(await current())),
  };
}

/** Connects to a PostgreSQL server, which any number of processes can share. */
export async function openPostgres(url: string, log: Logger): Promise<Database> {
  const settings = settingsFor(url);
  const peers = new PostgresPeers(settings, log);
  await peers.connect().catch(async (cause: NodeJS.ErrnoException) => {
    await peers.close();
    throw new Error(`PostgreSQL at DATABASE_URL cannot be used: ${cause.message || cause.code}`, { cause });
  });
  const ours = poolFor({ ...settings, max: 10, query_timeout: QUERY_TIMEOUT_MS }, log);
  // Without Redis, each of BullMQ's workers keeps a connection to listen on.
  const bullMq = poolFor({ ...settings, max: 16 }, log);
  let closed: Promise<unknown> | undefined;
  return {
    ...sqlOn(ours),
    transaction: (work) => transact(ours, work),
    pool: bullMq,
    peers,
    place: placeOn(sqlOn(ours)),
    async close() {
      closed ??= Promise.all([peers.close(), ours.end(), bullMq.end()]);
      await closed;
    },
  };
}
