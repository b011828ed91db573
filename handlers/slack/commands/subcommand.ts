import type { Fleet } from "../../../policy/fleet/fleet.ts";
import type { Vehicle } from "../../../policy/fleet/vehicle.ts";
import type { Services } from "../../ports/services.ts";
import { listNames } from "../../views/home/lists.ts";
import { type Message, messageOf } from "../../views/text.ts";
import type { Poster } from "../posting/poster.ts";

export interface SlashCall<Needs = Services> {
  services: Needs;
  poster: Poster;
  user: string;
  /** What follows the subcommand's name. */
  text: string;
}

/** One thing that `/gonogo` does. Its answer is private. */
export interface Subcommand<Needs = Services> {
  usage: string;
  does: string;
  run(call: SlashCall<Needs>): Promise<Message>;
}

/** The vehicle whose name a text begins with, and the rest of the text. A fleet of one needs no name. */
export function findVehicleIn(
  { vehicles }: Fleet,
  text: string,
): { vehicle: Vehicle; rest: string } | undefined {
  const named = vehicles
    .filter(({ name }) => text.toLowerCase().startsWith(name.toLowerCase()))
    .filter(({ name }) => /^[:,]?( |$)/.test(text.slice(name.length)))
    .sort((a, b) => b.name.length - a.name.length)[0];
  if (named) return { vehicle: named, rest: text.slice(named.name.length).replace(/^[:,]/, "").trim() };
  const [only] = vehicles;
  return only && vehicles.length === 1 && text === "" ? { vehicle: only, rest: "" } : undefined;
}

export const whichVehicle = ({ vehicles }: Fleet): Message =>
  messageOf(["Name a vehicle: ", ...listNames(vehicles.map(({ name }) => name)), "."]);
