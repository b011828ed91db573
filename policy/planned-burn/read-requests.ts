import { z } from "zod";
import { type Burn, burnEnd, type Manoeuvre } from "../../physics/avoidance/burn.ts";
import { catalogId } from "../../physics/formats/element-set.ts";
import { OemError } from "../../physics/formats/oem/fields.ts";
import { claimsToBeOpm, readOpmManoeuvres } from "../../physics/formats/opm-reader.ts";
import { DECIMAL, quoted } from "../../physics/formats/text.ts";
import { opensAsJson, parseTypedJson } from "../../physics/formats/typed-json.ts";
import { magnitude } from "../../physics/orbit/vector.ts";
import { DAY, type Instant, iso } from "../../physics/time.ts";
import { formatUtc } from "../figures.ts";
import { instant, line } from "../fleet/fields.ts";
import type { Fleet } from "../fleet/fleet.ts";
import type { Vehicle } from "../fleet/vehicle.ts";
import type { BurnRequest } from "./planned-burn.ts";

// Planned burns as a team sends them: an OPM, or JSON.

export const MAX_REQUEST_BYTES = 1e6;
const MOST_BURNS = 100;
const MOST_REQUESTS = 100;
const FURTHEST_AHEAD_DAYS = 60;
const LARGEST_MPS = 10_000;

/** Planned burns that cannot be taken. Its text names the cause. */
export class BurnRequestError extends Error {
  readonly statusCode = 400;
}

const decimal = z.union(
  [z.number(), z.string().trim().regex(DECIMAL).transform(Number)],
  "expected a number",
);
const axis = decimal.default(0);

/** Many programs write null or nothing for what they leave out. */
const omissible = <Schema extends z.ZodType>(schema: Schema) =>
  z.preprocess((value) => (value === null || value === "" ? undefined : value), schema);

const burnSchema = z.strictObject({
  startAt: instant,
  durationS: omissible(decimal.default(0)),
  deltaVMps: z.strictObject({ r: axis, t: axis, n: axis }, "expected m/s along each axis: { r, t, n }"),
});

const nameOrNumber = z.union([line, z.int().transform(String)]);

const requestSchema = z.object({
  id: omissible(nameOrNumber.optional()),
  vehicle: nameOrNumber,
  name: omissible(line.optional()),
  burns: z.array(burnSchema),
});

const squash = (name: string): string => name.toLowerCase().replace(/[\s_-]/g, "");

/** The one vehicle that these names or catalogue numbers point to. */
function findVehicle({ vehicles }: Fleet, given: (string | undefined)[]): Vehicle {
  const names = given.filter((name) => name !== undefined);
  const [found, other] = vehicles.filter((one) =>
    names.some((name) => squash(name) === squash(one.name) || catalogId(name) === one.catalogId),
  );
  if (found && other) throw new BurnRequestError(`It names both ${found.name} and ${other.name}.`);
  if (!found)
    throw new BurnRequestError(`No vehicle in the fleet has the name or number ${quoted(names[0] ?? "")}.`);
  return found;
}

/** Finer than any command, and coarse enough that the same burn reads the same from any format. */
const round = (value: number): number => Number(value.toFixed(7)) + 0;

/** The burns in order. One that is given no duration takes as long as the thruster needs. */
function makeManoeuvre({ propulsion, massKg }: Vehicle, given: Burn[]): Manoeuvre {
  if (given.length > MOST_BURNS)
    throw new BurnRequestError(`One approval covers at most ${MOST_BURNS} burns.`);
  const burns = given
    .map(({ startAt, durationS, deltaVMps }) => {
      const sizeMps = magnitude(deltaVMps);
      if (!(sizeMps >= 1e-4 && sizeMps <= LARGEST_MPS && durationS >= 0 && durationS <= DAY / 1000))
        throw new BurnRequestError(
          `The burn at ${formatUtc(startAt)} must be from 0.0001 to ${LARGEST_MPS} m/s, and last from 0 s to a day.`,
        );
      const neededS = propulsion ? (sizeMps * massKg) / propulsion.thrustN : 0;
      const { r, t, n } = deltaVMps;
      return {
        startAt,
        durationS: round(durationS || neededS),
        deltaVMps: { r: round(r), t: round(t), n: round(n) },
      };
    })
    .sort((a, b) => a.startAt - b.startAt);
  const [first, ...rest] = burns;
  if (!first) throw new BurnRequestError("It holds no burn.");
  const overlapping = rest.find(({ startAt }, index) => startAt <= burnEnd(burns[index] ?? first));
  if (overlapping)
    throw new BurnRequestError(
      `The burn at ${formatUtc(overlapping.startAt)} starts before the last has ended.`,
    );
  return [first, ...rest];
}

/** Why it is no use opening an incident for these burns, if it is not. */
export function findTimingProblem(burns: Manoeuvre, now: Instant): string | undefined {
  const past = burns.find(({ startAt }) => startAt <= now);
  if (past) return `The burn at ${formatUtc(past.startAt, now)} is in the past. Times are in UTC.`;
  const far = burns.find(({ startAt }) => startAt > now + FURTHEST_AHEAD_DAYS * DAY);
  return far && `The burn at ${formatUtc(far.startAt, now)} is over ${FURTHEST_AHEAD_DAYS} days ahead.`;
}

interface GivenBurns {
  vehicle: Vehicle;
  request: Omit<BurnRequest, "source">;
}

/** With no id, a request is known by its first ignition. */
export function describeRequest(
  vehicle: Vehicle,
  given: { id?: string; name?: string; burns: Burn[] },
): GivenBurns {
  const burns = makeManoeuvre(vehicle, given.burns);
  const { id = iso(burns[0].startAt), name = "Planned burn" } = given;
  return {
    vehicle,
    request: { id: id.slice(0, 200), name: name.replace(/[\s\p{Cc}]+/gu, " ").trim(), burns },
  };
}

function readOpm(fleet: Fleet, text: string): GivenBurns {
  try {
    const { messageId, objectName, objectId, burns } = readOpmManoeuvres(text);
    return describeRequest(findVehicle(fleet, [objectName, objectId]), { id: messageId, burns });
  } catch (error) {
    throw error instanceof OemError
      ? new BurnRequestError(`The OPM cannot be read: ${error.message}.`)
      : error;
  }
}

function readJson(fleet: Fleet, text: string): GivenBurns[] {
  if (!opensAsJson(text)) throw new BurnRequestError("It is neither an OPM nor JSON that lists burns.");
  const json = parseTypedJson(text, (line, problem) => new BurnRequestError(`Line ${line}: ${problem}.`));
  const parsed = Array.isArray(json)
    ? z.array(requestSchema).min(1).max(MOST_REQUESTS).safeParse(json)
    : requestSchema.transform((one) => [one]).safeParse(json);
  if (!parsed.success)
    throw new BurnRequestError(z.prettifyError({ issues: parsed.error.issues.slice(0, 5) }).slice(0, 1000));
  return parsed.data.map(({ vehicle, ...given }) => describeRequest(findVehicle(fleet, [vehicle]), given));
}

export const claimsToBeBurns = (text: string): boolean =>
  claimsToBeOpm(text) || (/"burns"\s*:/.test(text) && /"vehicle"\s*:/.test(text));

/** Every request in a text, or an error if any of them cannot be read. */
export function readBurnRequests(fleet: Fleet, text: string): GivenBurns[] {
  const all = opensAsJson(text) || !claimsToBeOpm(text) ? readJson(fleet, text) : [readOpm(fleet, text)];
  const keys = all.map(({ vehicle, request }) => `${vehicle.name} ${request.id}`);
  const twice = all.find((_, index) => keys.indexOf(keys[index] ?? "") < index);
  if (twice) throw new BurnRequestError(`The id ${quoted(twice.request.id)} is given twice.`);
  return all;
}
