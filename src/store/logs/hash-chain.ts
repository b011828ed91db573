import { createHash } from "node:crypto";

/** What the first event of a log is chained to. */
export const GENESIS = "0".repeat(64);

/** An event's hash covers its stored text and the hash before it, so no event can change or go unnoticed. */
export const chainHash = (previousHash: string, body: string): string =>
  createHash("sha256").update(previousHash).update(body).digest("hex");
