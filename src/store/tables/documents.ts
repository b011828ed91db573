import { deflateRawSync, inflateRawSync } from "node:zlib";
import type { DocumentStores, WriteOnceStore } from "../../../handlers/ports/documents.ts";
import type { Sql } from "../database.ts";

/** CDMs are most of a store, and deflate makes them half the size that PostgreSQL would. Release 0.1.0 kept them as text. */
function openCdms(sql: Sql, released: WriteOnceStore<string>): WriteOnceStore<string> {
  return {
    async save(id, text) {
      await sql.query("insert into cdms values ($1, $2) on conflict do nothing", [id, deflateRawSync(text)]);
    },
    async find(id) {
      const [row] = await sql.query<{ deflated: Uint8Array }>("select deflated from cdms where id = $1", [
        id,
      ]);
      return row ? inflateRawSync(row.deflated).toString() : released.find(id);
    },
  };
}

/** The other stores share one table. Those with no prefix here have keys that cannot be mistaken for another's. */
export function openDocumentStores(sql: Sql): DocumentStores {
  // A row holds a JSON string, because a text column takes no NUL and outside text may have one.
  const textStore = (prefix = ""): WriteOnceStore<string> => ({
    async save(key, text) {
      await sql.query("insert into messages values ($1, $2) on conflict do nothing", [
        prefix + key,
        JSON.stringify(text),
      ]);
    },
    async find(key) {
      const [row] = await sql.query<{ source: string }>("select source from messages where id = $1", [
        prefix + key,
      ]);
      return row && JSON.parse(row.source);
    },
  });
  const jsonStore = <Value>(prefix = ""): WriteOnceStore<Value> => ({
    save: (key, value) => textStore(prefix).save(key, JSON.stringify(value)),
    find: (key) =>
      textStore(prefix)
        .find(key)
        .then((text) => (text ? JSON.parse(text) : undefined)),
  });

  return {
    cdms: openCdms(sql, textStore()),
    pictures: textStore("picture:"),
    fleets: jsonStore("fleet:"),
    receipts: textStore(),
    threads: textStore("thread:"),
    dossiers: jsonStore("dossier:"),
    ruleSuggestions: jsonStore(),
  };
}
