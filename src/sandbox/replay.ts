import { type Cdm, readCdms } from "../../physics/formats/cdm/cdm.ts";
import { DAY, HOUR } from "../../physics/time.ts";
import { BURN } from "../../policy/fleet/actions.ts";
import type { Fleet } from "../../policy/fleet/fleet.ts";
import { findOurVehicle } from "../../policy/fleet/our-vehicle.ts";
import type { Vehicle } from "../../policy/fleet/vehicle.ts";
import { withVersion } from "../fleet/read.ts";
import type { Scenario } from "./scenario.ts";
import { AS_RECORDED } from "./vehicle/truth.ts";

/** A message written nearer than this to closest approach, as test cases are, is played from a day before. */
const LEAST_NOTICE = 2 * HOUR;

/** The model's propulsion, heater and burn commands under another's name. Its size comes from the message, and it may never act alone. */
function adopted(model: Vehicle, { id, name }: Cdm["objects"][0]): Vehicle {
  if (typeof id !== "number") throw new Error(`${name} has no catalogue number, so it cannot join a fleet.`);
  const burn = model.actions[BURN];
  return {
    ...model,
    name:
      name
        .replace(/[^\p{L}\p{N} .()/-]+/gu, " ")
        .trim()
        .slice(0, 40) || String(id),
    catalogId: id,
    radiusM: undefined,
    blackouts: [],
    stations: [],
    schedule: [],
    tank: undefined,
    battery: undefined,
    tracker: undefined,
    record: undefined,
    actions: burn ? { [BURN]: { ...burn, standing: undefined } } : {},
  };
}

/** One approach's messages, played at the times they were written. A vehicle that the fleet lacks is adopted. */
export function replayOf(texts: string[], ourIndex: 0 | 1, fleet: Fleet, model: Vehicle): Scenario {
  const cdms = texts.flatMap(readCdms);
  const [first] = cdms;
  if (!first) throw new Error("There is no message to replay.");
  const cues = cdms
    .map(({ text, createdAt, tca }) => ({
      cdm: text,
      at: tca - createdAt < LEAST_NOTICE && cdms.length === 1 ? tca - DAY : createdAt,
    }))
    .sort((a, b) => a.at - b.at);
  const known = findOurVehicle(fleet, first)?.vehicle;
  const vehicle = known ?? adopted(model, first.objects[ourIndex]);
  const others = fleet.vehicles.filter(({ name }) => name !== vehicle.name);
  return {
    title: `${vehicle.name}, replayed`,
    summary: known ? "" : `A simulated copy of ${model.name}`,
    startsAt: Math.min(...cues.map(({ at }) => at)),
    endsAt: first.tca + HOUR,
    fleet: withVersion({ ...fleet, vehicles: [...others, vehicle] }),
    cues,
    departures: AS_RECORDED,
  };
}
