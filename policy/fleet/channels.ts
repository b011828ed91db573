import { BURN } from "./actions.ts";
import { type AsBuilt, valueOn } from "./as-built.ts";
import { templatesIn } from "./link.ts";
import type { Vehicle } from "./vehicle.ts";

/** One quantity in a vehicle's telemetry. */
export interface Channel {
  /** What a telemetry source is asked for. */
  name: string;
  /** Other names that `flightRules.fields` gives it. */
  aliases: string[];
  says: string;
  unit: string;
  /** It is 1 or 0. */
  flag: boolean;
  /** It is a time, in milliseconds since 1970. */
  time: boolean;
  /** The limits as built. */
  min?: number;
  max?: number;
  /** The drawing's value and the record behind each limit that the vehicle's `channels` give. */
  limits: { min?: AsBuilt; max?: AsBuilt };
  /** The id of its part in the build record. */
  part?: string;
  /** Its name or query in the telemetry source, if that is not `name`. */
  source?: string;
}

type Description = Partial<Omit<Channel, "name" | "aliases">>;

/** The channels that the built-in models read, for those sections that the vehicle has. */
function builtInChannels({ actions, heater, tank, battery, tracker }: Vehicle): [string, Description][] {
  const section = (present: unknown, part: string | undefined, all: Record<string, Description>) =>
    Object.entries(present ? all : {}).map(([name, one]): [string, Description] => [name, { ...one, part }]);
  return [
    ...section(actions[BURN], undefined, {
      burnLoaded: { says: "burn loaded", flag: true },
      lastBurnMps: { says: "delta-v of the last burn", unit: "m/s" },
    }),
    ...section(actions[BURN] || tank, undefined, {
      lastBurnAt: { says: "start of the last burn", time: true },
    }),
    ...section(heater, heater?.resistanceOhm.part, {
      bedTempC: { says: "catalyst bed temperature", unit: "°C" },
      heaterOn: { says: "bed heater on", flag: true },
    }),
    ...section(tank, tank?.leakSccS.part, {
      tankPressurePsia: { says: "tank pressure", unit: "psia" },
      tankTempC: { says: "tank temperature", unit: "°C" },
    }),
    ...section(battery, undefined, { inEclipse: { says: "in eclipse", flag: true } }),
    ...section(battery, battery?.capacityAh.part, {
      batterySocPct: { says: "battery charge", unit: "%" },
      batteryDrawW: { says: "battery draw", unit: "W" },
    }),
    ...section(tracker, tracker?.exclusionDeg.part, {
      sunAngleDeg: { says: "Sun angle of the star tracker", unit: "°" },
      trackerValid: { says: "star tracker valid", flag: true },
    }),
  ];
}

/** The readings that complete an action's steps. One that is compared with a value such as `{startAt}` is a time. */
const evidenceChannels = ({ actions }: Vehicle): [string, Description][] =>
  templatesIn(actions).flatMap(({ readings, timeReading }) =>
    readings.map((name): [string, Description] => [name, { time: timeReading || undefined }]),
  );

/**
 * Every channel of a vehicle, once each: those of its models, its actions' evidence, its Yamcs parameters, its
 * flight-rule fields and its own `channels`. Where two of these describe one channel, the later wins, key by key.
 */
export function channelsOf(vehicle: Vehicle): Channel[] {
  const { link, flightRules, channels = {} } = vehicle;
  const ruleFields = Object.entries(flightRules?.fields ?? {});
  const found = new Map<string, Channel>();
  function describe(name: string, description: Description): void {
    const known = found.get(name) ?? {
      name,
      aliases: [],
      says: name,
      unit: "",
      flag: false,
      time: false,
      limits: {},
    };
    const given = Object.entries(description).filter(([, value]) => value !== undefined);
    found.set(name, { ...known, ...Object.fromEntries(given) });
  }

  for (const [name, one] of [...builtInChannels(vehicle), ...evidenceChannels(vehicle)]) describe(name, one);
  for (const name of Object.keys(link.kind === "yamcs" ? link.telemetry : {})) describe(name, {});
  for (const [, { source, unit, flag, ...field }] of ruleFields)
    describe(source, { ...field, unit: unit || undefined, flag: flag || undefined });
  for (const [name, { min, max, ...declared }] of Object.entries(channels)) {
    const [low, high] = [min, max].map((limit) => limit && valueOn("as_built", limit));
    describe(name, { ...declared, min: low, max: high, limits: { min, max } });
  }
  for (const [alias, { source }] of ruleFields) if (!found.has(alias)) found.get(source)?.aliases.push(alias);
  return [...found.values()];
}

/** The channel with this name or alias. */
export const findChannel = (vehicle: Vehicle, name: string): Channel | undefined =>
  channelsOf(vehicle).find((one) => one.name === name || one.aliases.includes(name));

/** A channel's `source`, if the vehicle's file gives one. */
export const declaredSource = ({ channels = {} }: Vehicle, name: string): string | undefined =>
  Object.hasOwn(channels, name) ? channels[name]?.source : undefined;

/** Fills in `{vehicle}` and `{catalogId}`, by which the vehicles of a class share one source. */
export const fillVehicle = (
  text: string,
  { name, catalogId }: Vehicle,
  quote: (value: string) => string = String,
): string =>
  text.replace(/\{(vehicle|catalogId)\}/g, (_, key) => quote(key === "vehicle" ? name : String(catalogId)));

export const usesLinkTelemetry = ({ telemetry }: Vehicle): boolean => (telemetry?.kind ?? "link") === "link";

/** A channel's `source` as a name in the ground system. It has none there if the telemetry is in a database. */
export const linkSourceOf = (vehicle: Vehicle, name: string): string | undefined =>
  usesLinkTelemetry(vehicle) ? declaredSource(vehicle, name) : undefined;
