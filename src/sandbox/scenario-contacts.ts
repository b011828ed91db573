import { z } from "zod";
import type { Instant } from "../../physics/time.ts";
import { line } from "../../policy/fleet/fields.ts";
import type { Contact } from "../../policy/fleet/schedule.ts";
import type { Vehicle } from "../../policy/fleet/vehicle.ts";
import { atMinute, inOrder, minutes, OUT_OF_ORDER } from "./vehicle/truth.ts";

/** A scenario's booked contacts, in minutes from its start. One that names no vehicle is the first vehicle's. */
export const scenarioContacts = z
  .array(
    z
      .strictObject({
        ...minutes,
        station: line.default("Station"),
        vehicle: line.optional(),
        bookedAtMin: z.number().min(0).default(0),
        cancelledAtMin: z.number().positive().optional(),
      })
      .refine(inOrder, OUT_OF_ORDER),
  )
  .default([]);

interface Script {
  startsAt: Instant;
  contacts: z.infer<typeof scenarioContacts>;
}

/** A vehicle's whole list of contacts, as a ground network would send it. */
export interface ContactList {
  vehicle: string;
  contacts: Contact[];
}

/** Each scripted vehicle's list at the start, and again whenever a contact is booked or cancelled. */
export function listBookings(script: Script, vehicles: Vehicle[]): { at: Instant; booking: ContactList }[] {
  return vehicles.flatMap(({ name }, index) => {
    const own = script.contacts
      .filter(({ vehicle }) => (vehicle ? vehicle === name : index === 0))
      .sort((a, b) => a.fromMin - b.fromMin);
    const changes = new Set(
      own.flatMap(({ bookedAtMin, cancelledAtMin = 0 }) => [0, bookedAtMin, cancelledAtMin]),
    );
    return [...changes].map((minute) => {
      const contacts = own
        .filter(
          ({ bookedAtMin, cancelledAtMin = Infinity }) => bookedAtMin <= minute && minute < cancelledAtMin,
        )
        .map(({ station, fromMin, toMin }) => ({
          station,
          from: atMinute(script, fromMin),
          to: atMinute(script, toMin),
        }));
      return { at: atMinute(script, minute), booking: { vehicle: name, contacts } };
    });
  });
}
