import type { VehicleEvent } from "../../../policy/incident/events.ts";
import type { Incident } from "../../../policy/incident/incident.ts";
import type { Ledger } from "../../../policy/ledger/ledger.ts";
import { type Stored, UPGRADES_FROM_FORMAT_1, type Upgrade } from "./upgrades.ts";

// Events, incidents and ledgers pass through here on their way into and out of the store. An older format is
// upgraded as it is read. A stored event is never rewritten, so its hash still holds.

/** Goes up in each release that would otherwise misread what the last one stored. */
const FORMAT = 2;

export const serialise = (value: object): string => JSON.stringify({ format: FORMAT, ...value });

function parse(text: string, part: keyof Upgrade): Stored {
  // Incidents and ledgers of format 1 do not state their format.
  const { format = 1, ...value } = JSON.parse(text);
  if (format === 1) for (const upgrade of UPGRADES_FROM_FORMAT_1) upgrade[part]?.(value);
  // An event's hash covers its format, so whoever checks an exported one needs that too.
  return part === "event" ? { format, ...value } : value;
}

export const parseEvent = (text: string): VehicleEvent => parse(text, "event");
export const parseIncident = (text: string): Incident => parse(text, "incident");
export const parseLedger = (text: string): Ledger => parse(text, "ledger");
