import { type Heater, preheatMin, steadyC } from "../../physics/subsystems/heater.ts";
import { formatTenths } from "../figures.ts";
import type { ReadingLimits } from "../procedure/steps.ts";
import { type Basis, provenance, valueOn } from "./as-built.ts";
import type { Vehicle } from "./vehicle.ts";

// What a vehicle must do before each burn. A catalyst bed's heater is the one model that asks for anything.

interface BurnPreparation {
  /** The name of its step, and its key under the burn's `steps`. */
  name: "preheat";
  /** Undefined if the vehicle as built never gets ready. */
  takesMin?: number;
  /** What the spec sheet would give. */
  specMin?: number;
  /** What the build record says about it, unless it only confirms the spec sheet. */
  remark?: string;
  /** The record that makes it differ from the spec sheet. */
  record?: string;
  doneWhen: ReadingLimits & { says: string };
  undo: { name: string; doneWhen: ReadingLimits & { says: string } };
}

export function preparationOf(vehicle: Vehicle): BurnPreparation | undefined {
  if (!vehicle.heater) return undefined;
  const { readyC, resistanceOhm } = vehicle.heater;
  const [takesMin, specMin] = [preheatOf(vehicle), preheatOf(vehicle, "spec")];
  return {
    name: "preheat",
    takesMin,
    specMin,
    remark: preheatRemark(vehicle),
    record: takesMin === specMin ? undefined : resistanceOhm.record,
    doneWhen: { field: "bedTempC", atLeast: readyC, says: `bed at ${readyC} °C` },
    undo: { name: "heater_off", doneWhen: { field: "heaterOn", atMost: 0, says: "heater off" } },
  };
}

export function heaterOf({ heater }: Vehicle, basis: Basis): Heater | undefined {
  return heater && { ...heater, resistanceOhm: valueOn(basis, heater.resistanceOhm) };
}

/** Minutes of preheat before a burn: zero without a heater, undefined if the bed never gets hot enough. */
export function preheatOf(vehicle: Vehicle, basis: Basis = "as_built"): number | undefined {
  const heater = heaterOf(vehicle, basis);
  return heater ? preheatMin(heater) : 0;
}

export function preheatRemark(vehicle: Vehicle): string | undefined {
  const heater = heaterOf(vehicle, "as_built");
  if (!vehicle.heater || !heater) return undefined;
  const source = provenance(vehicle.heater.resistanceOhm, "heater", "Ω");
  const [built, spec] = [preheatOf(vehicle), preheatOf(vehicle, "spec")];
  if (built === undefined) {
    return `As built, the bed levels off at ${Math.floor(steadyC(heater))} °C and never reaches ${heater.readyC} °C (${source})`;
  }
  if (vehicle.heater.resistanceOhm.measured === undefined)
    return `Preheat takes ${formatTenths(built)} min (${source})`;
  if (spec !== undefined && formatTenths(spec) === formatTenths(built)) return undefined;
  return `As built, preheat takes ${formatTenths(built)} min${spec === undefined ? "" : `, not ${formatTenths(spec)}`} (${source})`;
}

/** The least time between two burns: the thruster's rest, or the time to get ready again. */
export function leastGapMin(vehicle: Vehicle): number {
  const readyMin = preparationOf(vehicle)?.takesMin ?? 0;
  return Math.max(
    vehicle.propulsion?.restMin ?? 0,
    readyMin && readyMin + vehicle.marginMin + vehicle.uplinkMin,
  );
}
