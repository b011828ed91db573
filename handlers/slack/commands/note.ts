import { DAY, HOUR, type Instant, MINUTE, type Span } from "../../../physics/time.ts";
import { NOT_APPROVER } from "../../../policy/engine/decide.ts";
import { formatUtc } from "../../../policy/figures.ts";
import { isApprover, nameOf } from "../../../policy/fleet/fleet.ts";
import { MAX_MISSION_NOTE, UNTIL_ENDED } from "../../../policy/fleet/mission-notes.ts";
import { readTime } from "../../../policy/fleet/read-time.ts";
import { openOffer } from "../../../policy/incident/incident.ts";
import { job } from "../../jobs/job.ts";
import type { Services } from "../../ports/services.ts";
import { describeNoteSpan, notesMessage } from "../../views/home/mission-notes.ts";
import { NOTE_ADDED, NOTE_ENDED } from "../../views/notice.ts";
import { defuseText, type Message, messageOf } from "../../views/text.ts";
import { refusalMessage } from "../private-replies.ts";
import { findVehicleIn, type SlashCall, whichVehicle } from "./subcommand.ts";

// `/gonogo note`. A note takes away standing authority and ending one gives it back, so both are for approvers.

type Needs = Pick<Services, "now" | "fleet" | "logs" | "enqueue" | "notices" | "addNote" | "endNote">;

const END = /^end #?(\d+)$/i;
const TIME = String.raw`\d{4}[-/.]\d\d?[-/.]\d\d?(?:[T ]\d\d?:\S*\w)?(?: UTC\b)?`;
const FROM = `from (?<from>${TIME})`;
const UNTIL = `(?:until|till|to) (?<until>${TIME})`;
const LENGTH = String.raw`(?:for )?(?<count>\d+(?:[.,]\d+)?) ?(?<unit>min(?:ute)?s?|h(?:ours?|rs?)?|d(?:ays?)?)`;
const NOTE = new RegExp(`^(?:${FROM}[:,]? )?(?:(?:${UNTIL}|${LENGTH})[:,]? )?(?<words>.*)$`, "i");

const UNIT_MS: Record<string, number> = { m: MINUTE, h: HOUR, d: DAY };
const LONGEST_DAYS = 366;
const QUOTED = 400;

/** The note, or what is wrong with it. With no end given it stands, so that a misread one errs towards asking a person. */
function readNote(typed: string, now: Instant): (Span & { text: string }) | string {
  const { words = "", count, unit = "", ...times } = NOTE.exec(`${typed} `)?.groups ?? {};
  const text = words.trim();
  const readUtc = (time: string) => readTime(time, "utc")?.toMillis();
  const from = times.from ? readUtc(times.from) : now;
  const lengthMs = count && Number(count.replace(",", ".")) * (UNIT_MS[unit.charAt(0).toLowerCase()] ?? 0);
  const byLength = typeof lengthMs === "number" ? (from ?? now) + Math.round(lengthMs) : UNTIL_ENDED;
  const to = times.until ? readUtc(times.until) : byLength;
  if (from === undefined || to === undefined) return "There is no such time";
  if (to <= Math.max(from, now)) return "It would be over before it began";
  if ((to === UNTIL_ENDED ? from : to) > now + LONGEST_DAYS * DAY)
    return `That is over ${LONGEST_DAYS} days ahead`;
  if (text === "") return "It has no words";
  if (text.length > MAX_MISSION_NOTE) return `It is over ${MAX_MISSION_NOTE} characters`;
  return { from, to, text };
}

/** A card quotes the notes, and must follow them even when no rule's result changes. */
async function redrawOffers({ logs, enqueue, now }: Needs, vehicle: string): Promise<void> {
  const { incidents } = await logs.state(vehicle);
  const asking = incidents.filter((one) => one.announced && openOffer(one));
  await enqueue(asking.map(({ id }) => job("postCard", id, now(), true)));
}

async function add({ services, user, text }: SlashCall<Needs>, vehicle: string): Promise<Message> {
  const now = services.now();
  const read = readNote(text, now);
  if (typeof read === "string")
    return messageOf([
      `${read}, so no note was added. Say “note ${vehicle} 6h WORDS”, or “note ${vehicle} until 2027-01-14 18:00 WORDS” in UTC. You wrote: ${text}`,
    ]);
  const number = await services.addNote({ ...read, vehicle, by: user });
  const what = `${vehicle}, ${describeNoteSpan(read, now)}: “${defuseText(read.text, QUOTED)}”`;
  await services.notices.add(NOTE_ADDED, `${what} (note ${number}, by ${nameOf(services.fleet, user)})`, now);
  await redrawOffers(services, vehicle);
  return messageOf([
    { bold: `Added note ${number}` },
    ` for ${what}\nWhile it is in force, Gonogo does nothing alone on ${vehicle}. To end it, say /gonogo note end ${number}.`,
  ]);
}

async function end({ services, user }: SlashCall<Needs>, number: number): Promise<Message> {
  const now = services.now();
  const note = services.fleet.notes.find((one) => one.number === number);
  if (!note || !(await services.endNote(number, user)))
    return messageOf([`There is no note ${number} to end. For those in force, say /gonogo note.`]);
  const what = `${note.vehicle}: “${defuseText(note.text, QUOTED)}”`;
  const who = `ended by ${nameOf(services.fleet, user)} at ${formatUtc(now, now)}`;
  await services.notices.add(NOTE_ENDED, `${what} (note ${number}, ${who})`, now);
  await redrawOffers(services, note.vehicle);
  return messageOf([{ bold: `Ended note ${number}` }, ` for ${what}`]);
}

export async function answerNote(call: SlashCall<Needs>): Promise<Message> {
  const { services, user, text } = call;
  const { fleet } = services;
  if (text === "") return notesMessage(fleet, services.now());
  const { vehicle, rest = text } = findVehicleIn(fleet, text) ?? {};
  if (vehicle && rest === "") return notesMessage(fleet, services.now(), vehicle.name);
  if (!isApprover(fleet, user)) return refusalMessage(NOT_APPROVER);
  const [, number] = END.exec(rest) ?? [];
  if (number) return end(call, Number(number));
  if (rest.toLowerCase() === "end" || (!vehicle && /^end /i.test(rest)))
    return messageOf(["Give the note's number, as in “note end 3”. To see the numbers, say /gonogo note."]);
  return vehicle ? add({ ...call, text: rest }, vehicle.name) : whichVehicle(fleet);
}
