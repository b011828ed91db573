import type { Instant } from "../../physics/time.ts";
import type { Fleet } from "../../policy/fleet/fleet.ts";
import { onCallNow } from "../../policy/rota/cover.ts";
import type { Notice } from "../ports/posting.ts";
import { type Message, messageOf, people } from "./text.ts";

// The topics of notices.
export const UNREADABLE = "❓ A conjunction warning came in and could not be read, so its risk is unknown";
export const UNREADABLE_ALERTS = "❓ A batch of alerts came in and could not be read";
export const UNSEEN_ALERT = "❓ An alert was resolved that Gonogo never saw firing";
export const PAGER_REFUSED = "📟 The pager refused a page";
export const UNKNOWN_RESPONDER = "📟 A page was acknowledged by somebody unknown, so escalation goes on";
export const FLEET_EDITED = "🗂️ An edit to the fleet is now in force";
export const VEHICLE_CHANGED = "🗂️ A vehicle has a new name or catalogue id, and keeps its log";
export const FLEET_INVALID =
  "❌ An edit to the fleet cannot be used, so the last good version stays in force";
export const FLEET_UNREAD = "❓ Some files in the fleet folder are not read, so what they say has no effect";
export const ROTA_UNSURE =
  "📅 The rota's calendar cannot be relied on, so somebody is taken to be there at all times";
export const ROTA_SOUND = "📅 The rota's calendar is in use again";
export const GROUP_UNREADABLE =
  "❓ The approvers' user group cannot be read, so only those in fleet.yaml can decide";
export const NOT_SCREENED = "❓ The scheduled screen could not cover the whole fleet";
export const STALE_FEED = "❓ A feed has gone stale";
export const EPHEMERIS_TROUBLE = "❓ An ephemeris cannot be used in full";
export const TAKEOVER = "📟 The rota has changed";
export const NOTE_ADDED = "📝 A mission note was added";
export const NOTE_ENDED = "📝 A mission note was ended";
export const BURN_RECORDED = "🚀 A burn flown outside Gonogo was recorded";
export const BURN_CORRECTED = "🚀 The record of a burn was corrected";
export const NO_ALARMS = "❓ A ground system's alarms cannot be read";
export const LOCKED = "🔒 Commanding is locked: nothing can be approved, and only undos are sent";
export const UNLOCKED = "🔓 Commanding is unlocked";
export const RECONCILED = "🗂️ The restored store was reconciled";

/** Whether a notice also pages. The others can wait until somebody reads the channel. */
const PAGING_TOPICS = [UNREADABLE_ALERTS, UNREADABLE, LOCKED];

export const wakesForNotice = (topic: string): boolean => PAGING_TOPICS.includes(topic);

/** The daily digest goes on to list these, so they count among a quiet day's two posts. */
export const isQuietNotice = (topic: string): boolean => topic === EPHEMERIS_TROUBLE;

export function noticeMessage({ topic, count, lines }: Notice, fleet: Fleet, now: Instant): Message {
  const more = count > lines.length ? [`\n…and ${count - lines.length} more`] : [];
  return messageOf([
    { bold: `${topic}${count > 1 ? ` (${count} times)` : ""}.` },
    ...lines.map((line) => `\n${line}`),
    ...more,
    ...(wakesForNotice(topic) ? ["\n", ...people(onCallNow(fleet, now), " ")] : []),
  ]);
}
