import type { Vehicle } from "../../policy/fleet/vehicle.ts";

/** "EP-3" is also typed "ep3" and "EP 3", and is no part of "EP-30". */
function patternFor(name: string): RegExp {
  const pieces = name.match(/\p{L}+|\p{N}+/gu) ?? [];
  return new RegExp(`(?<![\\p{L}\\p{N}])${pieces.join("[^\\p{L}\\p{N}]?")}(?![\\p{L}\\p{N}])`, "giu");
}

/** The vehicles that a text names, and the text without them. Longer names go first, so "SAT-1-B" is not also "SAT-1". */
export function takeVehicleNames(text: string, vehicles: Vehicle[]): { named: Vehicle[]; rest: string } {
  const named = new Set<Vehicle>();
  const names = vehicles
    .flatMap((vehicle) => (vehicle.names ?? [vehicle.name]).map((name) => ({ vehicle, name })))
    .sort((a, b) => b.name.length - a.name.length);
  let rest = text;
  for (const { vehicle, name } of names) {
    const shorter = rest.replace(patternFor(name), "it");
    if (shorter !== rest) named.add(vehicle);
    rest = shorter;
  }
  return { named: [...named], rest };
}

export const findVehiclesNamed = (text: string, vehicles: Vehicle[]): Vehicle[] =>
  takeVehicleNames(text, vehicles).named;

/** What looks like a vehicle's name, such as "EP-13", in a text from which the fleet's own have been taken. */
export const findStrangeName = (rest: string): string | undefined =>
  /\b[a-z]{2,20}-\d{1,3}\b/i.exec(rest)?.[0];
