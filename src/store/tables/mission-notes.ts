import type { Instant } from "../../../physics/time.ts";
import type { MissionNote } from "../../../policy/fleet/mission-notes.ts";
import type { Sql } from "../database.ts";

/** Mission notes that were added in Slack, oldest first. */
export async function notesAfter(sql: Sql, since: Instant): Promise<MissionNote[]> {
  const rows = await sql.query<{ number: number; to: Instant; note: string }>(
    'select id as number, ends_at as "to", note from mission_notes where ends_at > $1 order by id',
    [since],
  );
  return rows.map(({ note, ...columns }) => ({ ...JSON.parse(note), ...columns }));
}

/** Gives the note's number. */
export async function addNote(sql: Sql, note: MissionNote): Promise<number | undefined> {
  const [row] = await sql.query<{ id: number }>(
    "insert into mission_notes (ends_at, note) values ($1, $2) returning id",
    [note.to, JSON.stringify(note)],
  );
  return row?.id;
}

/** The row stays, with who ended it. False if it was over already. */
export async function endNote(sql: Sql, number: number, by: string, at: Instant): Promise<boolean> {
  const ended = await sql.query(
    "update mission_notes set ends_at = $3, ended_by = $2 where id = $1 and ends_at > $3 returning id",
    [number, by, at],
  );
  return ended.length > 0;
}
