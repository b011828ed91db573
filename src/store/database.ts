import type { PgPool } from "bullmq";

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

/** Notifications between the processes on one store. They only save polling: the tables hold the truth. */
export interface Peers {
  tell(topic: string): void;
  /** Also calls the listener after a lost connection, when a notification may have been missed. Returns how to stop. */
  hear(topic: string, listener: () => void): () => void;
}

/** Where a store lives. It can tell the store from a copy, by a mark that copying does not carry over. */
export interface Place {
  bears(mark: string): Promise<boolean>;
  /** Hands `record` the mark to expect from now on. Older marks stay good until it resolves. */
  mark(record: (mark: string) => Promise<unknown>): Promise<void>;
}

/** Waits until no other transaction, in any process, has this name, and keeps it until this one ends. */
export async function takeAdvisoryLock(sql: Sql, name: string): Promise<void> {
  await sql.query("select pg_advisory_xact_lock(hashtext($1))", [name]);
}
