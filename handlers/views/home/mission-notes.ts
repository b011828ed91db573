import type { Instant, Span } from "../../../physics/time.ts";
import { formatUtc } from "../../../policy/figures.ts";
import { type Fleet, nameOf } from "../../../policy/fleet/fleet.ts";
import { type MissionNote, UNTIL_ENDED } from "../../../policy/fleet/mission-notes.ts";
import { defuseText, type Message, messageOf, type TextPart } from "../text.ts";
import { nameVehicles } from "./lists.ts";

/** The room for a row's quotation, in characters. A list with rows to spare shares theirs out. */
const QUOTE = 150;
const ROWS_IN_ANSWER = 30;

export function describeNoteSpan({ from, to }: Span, now: Instant): string {
  const start = from > now ? `from ${formatUtc(from, now)} ` : "";
  return `${start}until ${to === UNTIL_ENDED ? "it is ended" : formatUtc(to, now)}`;
}

/** Those in force, and then those to come. */
const listCurrent = (notes: MissionNote[], now: Instant): MissionNote[] =>
  notes.filter(({ to }) => now < to).sort((a, b) => Number(a.from > now) - Number(b.from > now));

function noteRows(fleet: Fleet, notes: MissionNote[], now: Instant, most: number): TextPart[] {
  const shown = notes.slice(0, most);
  const rest = notes.slice(shown.length).map(({ vehicle }) => vehicle);
  const rows = shown.map((note) => {
    const source = note.by ? `note ${note.number}, by ${nameOf(fleet, note.by)}` : "notes.yaml";
    const words = defuseText(note.text, Math.floor((QUOTE * most) / shown.length));
    return `\n• ${note.vehicle}, ${describeNoteSpan(note, now)}: “${words}” (${source})`;
  });
  if (rest.length === 0) return rows;
  return [...rows, `\n${rest.length} more, on `, ...nameVehicles(rest), ": /gonogo note NAME"];
}

/** The section of Home and the handover. It is empty if there is no note. */
export function noteSection(fleet: Fleet, now: Instant, most: number): TextPart[] {
  const notes = listCurrent(fleet.notes, now);
  return notes.length > 0 ? [{ bold: "Mission notes" }, ...noteRows(fleet, notes, now, most)] : [];
}

/** The answer to `/gonogo note`, for the fleet or for one vehicle. */
export function notesMessage(fleet: Fleet, now: Instant, vehicle?: string): Message {
  const notes = listCurrent(fleet.notes, now).filter((one) => !vehicle || one.vehicle === vehicle);
  const example = vehicle ?? fleet.vehicles[0]?.name ?? "NAME";
  return messageOf([
    { bold: vehicle ? `Mission notes for ${vehicle}` : "Mission notes" },
    ...(notes.length > 0 ? noteRows(fleet, notes, now, ROWS_IN_ANSWER) : ["\nNone."]),
    `\n\nTo add one, say “note ${example} 6h WORDS”, or leave out the time. To end note 3, say “note end 3”. One in notes.yaml is ended there.`,
  ]);
}
