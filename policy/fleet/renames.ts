import { nameKey, type Vehicle } from "./vehicle.ts";

// A vehicle keeps its log, and with it its spent delta-v and its flight rules, when its name or its catalogue id
// changes. The one that stays the same says which vehicle it is.

/** A vehicle as the store last saw it. */
export interface KnownVehicle extends Pick<Vehicle, "name" | "catalogId"> {
  /** Every name that it has had, oldest first. The first is the id of its log. */
  names: string[];
  /** False once its file has been removed. */
  inFleet: boolean;
}

export interface FleetMatch {
  /** What the store knows once the fleet is in force. */
  known: KnownVehicle[];
  /** A sentence for each vehicle whose name or catalogue id has changed. */
  changes: string[];
  /** Why the fleet may not be put in force. */
  problems: string[];
}

type Identity = Pick<Vehicle, "name" | "catalogId">;

const label = ({ name, catalogId }: Identity): string => `${name} (${catalogId})`;

const isUnchanged = (a: Identity, b: Identity): boolean => a.name === b.name && a.catalogId === b.catalogId;

/** The known vehicles that a file could be about. More than one is a doubt. */
function findCandidates(known: KnownVehicle[], vehicle: Identity): KnownVehicle[] {
  const unchanged = known.find((one) => isUnchanged(one, vehicle));
  if (unchanged) return [unchanged];
  const byName =
    known.find(({ names }) => names.includes(vehicle.name)) ??
    known.find(({ names }) => names.some((name) => nameKey(name) === nameKey(vehicle.name)));
  const byId = known.filter(({ catalogId }) => catalogId === vehicle.catalogId);
  const holders = byId.filter(({ inFleet }) => inFleet);
  if (byName) return [byName, ...holders.filter((one) => one !== byName)];
  return holders.length > 0 ? holders : byId.slice(-1);
}

function findDoubts(known: KnownVehicle[], matches: { vehicle: Identity; was: KnownVehicle[] }[]): string[] {
  const mixed = matches
    .filter(({ was }) => was.length > 1)
    .map(
      ({ vehicle, was }) =>
        `${label(vehicle)} could be ${was.map(label).join(" or ")}, and each has a log of its own. To move a catalogId from one vehicle to another, first give the one that has it an unused id, in an edit of its own.`,
    );
  if (mixed.length > 0) return mixed;
  const added = matches.filter(({ was }) => was.length === 0).map(({ vehicle }) => label(vehicle));
  return known.flatMap((one) => {
    const heirs = matches.filter(({ was }) => was.includes(one)).map(({ vehicle }) => label(vehicle));
    if (heirs.length > 1)
      return `${heirs.join(" and ")} could each be ${label(one)}, whose log only one can keep. A vehicle cannot take a name that another has had, and can take another's catalogId only in a later edit.`;
    if (heirs.length === 0 && one.inFleet && added.length > 0)
      return `${label(one)} is gone and ${added.join(", ")} is new, so it is not clear whether they are one vehicle. To keep the log, change the name in one edit and the catalogId in the next. To replace the vehicle, add the new one in one edit and remove the old one in the next.`;
    return [];
  });
}

/** Works out which known vehicle each of a fleet's is. One with an empty log has nothing to keep, and raises no doubt. */
export function matchFleet(
  before: KnownVehicle[],
  vehicles: Identity[],
  hasHistory: (one: KnownVehicle) => boolean,
): FleetMatch {
  const known = before.filter((one) => hasHistory(one) || vehicles.some((other) => isUnchanged(one, other)));
  const matches = vehicles.map((vehicle) => ({ vehicle, was: findCandidates(known, vehicle) }));
  const present = matches.map(({ vehicle: { name, catalogId }, was: [was] }) => ({
    name,
    catalogId,
    names: [...new Set([...(was?.names ?? []), name])],
    inFleet: true,
  }));
  const removed = known.filter((one) => !matches.some(({ was }) => was.includes(one)));
  return {
    known: [...removed.map((one) => ({ ...one, inFleet: false })), ...present],
    changes: matches.flatMap(({ vehicle, was: [was] }) =>
      was && !isUnchanged(was, vehicle) ? `${label(was)} is now ${label(vehicle)}.` : [],
    ),
    problems: findDoubts(known, matches),
  };
}

/** The vehicles, each with the names that it has had. */
export const withAllNames = (vehicles: Vehicle[], known: KnownVehicle[]): Vehicle[] =>
  vehicles.map((vehicle) => {
    const names = known.find((one) => isUnchanged(one, vehicle))?.names ?? [];
    return names.length > 1 ? { ...vehicle, names } : vehicle;
  });
