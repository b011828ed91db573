import type { Instant, Span } from "../../physics/time.ts";
import { formatUtc } from "../figures.ts";
import type { Person } from "../fleet/fleet.ts";
import type { Rota, Shift } from "./rota.ts";

/** One occurrence of a calendar's event. */
interface CalendarEntry extends Span {
  summary: string;
  attendees: string[];
}

/** A time about which something in a calendar was guessed or skipped. */
export interface CalendarDoubt extends Span {
  reason: string;
}

export interface CalendarContents {
  entries: CalendarEntry[];
  doubts: CalendarDoubt[];
}

export const NO_CONTENTS: CalendarContents = { entries: [], doubts: [] };

/** Whole words only, with an email address counting as one. */
const wordsOf = (text: string): string =>
  ` ${(
    text
      .normalize()
      .toLowerCase()
      .match(/[\p{L}\p{N}_.+-]+@[\w.-]*\w|[\p{L}\p{M}\p{N}]+/gu) ?? []
  ).join(" ")} `;

/** The one person whom a text names. A name that is only part of a longer one there does not count. */
function namedIn(text: string, people: Person[]): Person | "several" | undefined {
  const words = wordsOf(text);
  const found = people
    .flatMap((person) =>
      [person.id, person.name, person.email ?? []].flat().map((name) => ({ person, name: wordsOf(name) })),
    )
    .filter(({ name }) => name.trim() && words.includes(name));
  const named = found.filter(({ name }) =>
    found
      .filter((other) => other.name !== name && other.name.includes(name))
      .reduce((rest, longer) => rest.replaceAll(longer.name, " "), words)
      .includes(name),
  );
  const [first, ...others] = new Set(named.map(({ person }) => person));
  return others.length > 0 ? "several" : first;
}

const isApprover = (named: ReturnType<typeof namedIn>): named is Person =>
  typeof named === "object" && named.approver;

/** What a title may give after "backup:" to say that there is none. */
const NO_BACKUP = /^\P{L}*(none|nobody|no one|n\/a)?\P{L}*$/iu;

/** The title says who, or else the guests do. Whoever follows "backup:" in the title is the backup. */
function readShift(
  { summary, attendees, from, to }: CalendarEntry,
  people: Person[],
): { shift?: Shift; doubt?: CalendarDoubt } {
  const [lead = "", second = ""] = summary.split(/\bback-?up\s*:/i);
  const person = namedIn(lead, people) ?? (second ? undefined : namedIn(attendees.join(" ; "), people));
  const reason = `"${summary.slice(0, 80)}" on ${formatUtc(from)} does not name exactly one approver`;
  if (!isApprover(person)) return { doubt: { from, to, reason } };
  const backup = namedIn(second, people);
  const shift = { person: person.id, backup: isApprover(backup) ? backup.id : undefined, from, to };
  return shift.backup || NO_BACKUP.test(second)
    ? { shift }
    : { shift, doubt: { from, to, reason: `${reason} as its backup` } };
}

const levelOf = ({ summary }: CalendarEntry): number => Number(/^\s*\[L(\d+)\]/i.exec(summary)?.[1] ?? 0);

/** Later entries take the place of earlier ones: a higher level wins, and then the shorter, as cover for an evening is. */
const byPrecedence = (a: CalendarEntry, b: CalendarEntry): number =>
  levelOf(a) - levelOf(b) || b.to - b.from - (a.to - a.from) || a.from - b.from;

/**
 * A rota with a calendar's shifts beneath its own dated ones. Where there is a `doubt` its gaps prove nothing, since
 * somebody may be there whom the calendar does not show.
 */
export function withCalendar(
  rota: Rota,
  { entries, doubts }: CalendarContents,
  people: Person[],
  now: Instant,
): { rota: Rota; doubt?: string } {
  const read = entries.toSorted(byPrecedence).map((entry) => readShift(entry, people));
  const all = [...doubts, ...read.flatMap(({ doubt }) => doubt ?? [])].sort((a, b) => a.from - b.from);
  const hasRunOut = entries.every(({ to }) => to <= now);
  const doubt = all.find(({ to }) => to > now)?.reason ?? (hasRunOut ? "it has no shift ahead" : undefined);
  const dated = [...read.flatMap(({ shift }) => shift ?? []), ...rota.dated];
  const doubtedUntil = all.length > 0 ? Math.max(...all.map(({ to }) => to)) : undefined;
  return { rota: { ...rota, dated, partial: doubt !== undefined, doubtedUntil }, doubt };
}
