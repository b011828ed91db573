import type { Documents } from "../../../handlers/ports.ts";
import type { Sql } from "../database.ts";

export function openDocuments(sql: Sql): Documents {
  return {
    async keep(id, source) {
      await sql.query("insert into messages values ($1, $2) on conflict do nothing", [
        id,
        JSON.stringify(source),
      ]);
    },

    async find(id) {
      const [row] = await sql.query<{ source: string }>("select source from messages where id = $1", [id]);
      return row && JSON.parse(row.source);
    },
  };
}
