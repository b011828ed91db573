import { EventEmitter } from "node:events";
import { setImmediate } from "node:timers/promises";
import type { PGlite, Results, Transaction } from "@electric-sql/pglite";
import type { PgPool, PgQueryResult } from "bullmq";
import pLimit from "p-limit";
import type { Database, Sql } from "../database.ts";
import { Statements } from "./statements.ts";

type Query = <Row>(text: string, params?: readonly unknown[]) => Promise<PgQueryResult<Row>>;

/** PGlite has one session, so queries and transactions take turns. Open one connection on it, and use nothing else. */
export function connectTo(pglite: PGlite): Pick<Database, "query" | "transaction" | "pool" | "close"> {
  const statements = new Statements(pglite);
  const inTurn = pLimit(1);
  const send = async (session: Pick<Transaction, "exec">, text: string, params: readonly unknown[] = []) =>
    params.length > 0 ? statements.run(text, params) : (await session.exec(text)).at(-1);
  const query: Query = (text, params) => answer(inTurn(send, pglite, text, params));
  const queryWithin =
    (transaction: Transaction): Query =>
    async (text, params) => {
      if (transaction.closed) throw new Error("The transaction has ended.");
      return answer(send(transaction, text, params));
    };
  return {
    ...sqlOn(query),
    transaction: (work) => inTurn(() => pglite.transaction((open) => work(sqlOn(queryWithin(open))))),
    pool: poolOn(pglite, query),
    close: () => inTurn(() => pglite.close()),
  };
}

async function answer<Row>(sent: Promise<Results | undefined>): Promise<PgQueryResult<Row>> {
  const result = await sent;
  // PGlite answers within the same turn of the event loop, so a run of queries would starve sockets and timers.
  await setImmediate();
  const rows = (result?.rows ?? []) as Row[];
  return { rows, rowCount: result?.affectedRows || rows.length };
}

const sqlOn = (query: Query): Sql => ({
  query: async <Row>(text: string, params?: unknown[]) => (await query<Row>(text, params)).rows,
});

/** PGlite in the shape of a `pg` pool. Every client is the same session, and hears every notification. */
function poolOn(pglite: PGlite, query: Query): PgPool {
  const connect = async () => {
    const client = new EventEmitter();
    const release = pglite.onNotification((channel, payload) =>
      client.emit("notification", { channel, payload }),
    );
    return Object.assign(client, { query, release });
  };
  // BullMQ adds an error listener for each queue and never removes it. This pool has no errors to report.
  const pool: PgPool = {
    query,
    connect,
    end: async () => {},
    on: () => pool,
    removeAllListeners: () => pool,
  };
  return pool;
}
