import { DAY, type Instant, type Span } from "../../physics/time.ts";
import { formatUtc } from "../figures.ts";
import type { Contact } from "../fleet/schedule.ts";
import type { Vehicle } from "../fleet/vehicle.ts";

// Booked contacts come from a vehicle's file or over HTTP. Whichever changed last is in force.

/** The contacts that came over HTTP, and the fingerprint that the file's contacts had then. */
export interface Booking {
  contacts: Contact[];
  fileFingerprint?: number;
}

/** Past contacts say how new telemetry should be. They outlast any warning, so that dropping one changes no plan. */
const PAST_KEPT = 14 * DAY;

/** A prime small enough for every step of the sum to be exact. */
const MODULUS = 2 ** 44 - 17;

export const fingerprintSpans = (spans: Span[]): number =>
  spans.reduce((sum, { from, to }) => (31 * sum + from + 7 * to) % MODULUS, spans.length);

/** The vehicle with the contacts that are in force. */
export function applyBooking(vehicle: Vehicle, booking: Booking | undefined): Vehicle {
  const fileIsNewer =
    booking && vehicle.contacts && fingerprintSpans(vehicle.contacts) !== booking.fileFingerprint;
  return booking && !fileIsNewer ? { ...vehicle, contacts: booking.contacts } : vehicle;
}

/** A new list takes the place of the old. A sender may list only what is ahead, so the past before it is kept. */
export function replaceBooking(
  vehicle: Vehicle,
  before: Booking | undefined,
  listed: Contact[],
  now: Instant,
): Booking {
  const listedFrom = Math.min(now, listed[0]?.from ?? now);
  const past = applyBooking(vehicle, before).contacts?.filter(({ to }) => to <= listedFrom) ?? [];
  return {
    contacts: [...past, ...listed].filter(({ to }) => now < to + PAST_KEPT),
    fileFingerprint: vehicle.contacts && fingerprintSpans(vehicle.contacts),
  };
}

const listFields = (booking: Booking | undefined): string =>
  JSON.stringify([
    booking?.fileFingerprint,
    booking?.contacts.map(({ station, from, to }) => [station, from, to]),
  ]);

export const isSameBooking = (a: Booking | undefined, b: Booking | undefined): boolean =>
  listFields(a) === listFields(b);

/** When a vehicle can be reached from a time on, with contacts that overlap joined. Undefined if it books none. */
export function bookedPasses({ contacts }: Vehicle, since: Instant): Span[] | undefined {
  if (!contacts) return undefined;
  const passes: Span[] = [];
  for (const { from, to } of contacts) {
    const last = passes.at(-1);
    if (last && from <= last.to) last.to = Math.max(last.to, to);
    else passes.push({ from, to });
  }
  return passes.filter(({ to }) => since <= to);
}

export const havePassesChanged = (before: Span[], passes: Span[], now: Instant): boolean =>
  fingerprintSpans(before.filter(({ to }) => now <= to)) !== fingerprintSpans(passes);

/** Why commands cannot go, and what would let them. A decision is due when a contact begins. */
export const describeLateContact = (bookBy: Instant, now: Instant): string =>
  `no booked contact is early enough. Book one that begins by ${formatUtc(bookBy, now)}`;
