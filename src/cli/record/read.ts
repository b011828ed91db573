import { fastify } from "fastify";
import { z } from "zod";
import { recordRoutes } from "../../../handlers/http/records.ts";
import type { Database } from "../../store/database.ts";
import { auditStore } from "../../store/logs/audit.ts";
import { openRuleSets } from "../../store/logs/rule-sets.ts";
import { openLogs } from "../../store/logs/vehicle-logs.ts";
import { storeOrBot } from "../../store/store-or-bot.ts";
import { openDocumentStores } from "../../store/tables/documents.ts";

/** Answers a route of the record from a store that no bot holds, through the same code and with no socket. */
async function answer(database: Database, path: string): Promise<string> {
  const records = {
    logs: openLogs(database, () => {}),
    ...openDocumentStores(database),
    rules: openRuleSets(database, () => {}),
    audit: (head?: string) => auditStore(database, head),
    now: Date.now,
  };
  const app = fastify().register(
    recordRoutes(() => records),
    { prefix: "/v1" },
  );
  app.setErrorHandler((error: Error, _, reply) =>
    reply.code(400).send({ detail: error instanceof z.ZodError ? z.prettifyError(error) : error.message }),
  );
  const response = await app.inject(path);
  if (response.statusCode !== 200) throw new Error(response.json().detail);
  return response.body;
}

/** What a route of the record says, whether or not the bot is running. */
export const readRecord = (dir: string, path: string): Promise<string> =>
  storeOrBot(dir, path, {
    store: (database) => answer(database, path),
    // Unlike text(), this keeps the byte order mark that tells a spreadsheet how to read a CSV.
    bot: async (response) => Buffer.from(await response.arrayBuffer()).toString(),
  });
