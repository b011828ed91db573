import { type Message, messageOf, type TextPart } from "../text.ts";

// A list that is too long for Slack gives its worst rows in full, and still names everything that is in the rest.

const NAMES_IN_PART = 15;

/** Names between commas, in several parts, because a part has a greatest length. */
export const listNames = (names: string[]): string[] =>
  Array.from({ length: Math.ceil(names.length / NAMES_IN_PART) }, (_, part) => {
    const some = names.slice(part * NAMES_IN_PART, (part + 1) * NAMES_IN_PART);
    return (part > 0 ? ", " : "") + some.join(", ");
  });

/** Each vehicle once, with how often it comes: "EP-1 (3), EP-2". */
export function nameVehicles(vehicles: string[]): string[] {
  const counts = new Map<string, number>();
  for (const name of vehicles) counts.set(name, (counts.get(name) ?? 0) + 1);
  return listNames([...counts].map(([name, count]) => (count > 1 ? `${name} (${count})` : name)));
}

/** Sections with an empty line between them. An empty section is left out. */
export const joinSections = (...sections: TextPart[][]): TextPart[] =>
  sections
    .filter((parts) => parts.length > 0)
    .flatMap((parts, index) => (index === 0 ? parts : ["\n\n", ...parts]));

/** Slack does not state how large a message's blocks may be in all. It has been seen to refuse 11,341 characters. */
const LARGEST_MESSAGE = 11_000;

/** The message with as many full rows as Slack has room for, and at least one. */
export function fitMessage(rows: number, writeSections: (rows: number) => TextPart[][]): Message {
  const message = messageOf(joinSections(...writeSections(rows)));
  const fits = rows <= 1 || JSON.stringify(message.blocks).length < LARGEST_MESSAGE;
  return fits ? message : fitMessage(rows - 1, writeSections);
}
