import { type Heater, preheatMin, steadyC } from "../../physics/subsystems/heater.ts";
import { formatTenths } from "../figures.ts";
import { type Basis, provenance, valueOn } from "./as-built.ts";
import type { Vehicle } from "./vehicle.ts";

export function heaterOf({ heater }: Vehicle, basis: Basis): Heater | undefined {
  return heater && { ...heater, resistanceOhm: valueOn(basis, heater.resistanceOhm) };
}

/** Minutes of preheat before a burn: zero without a heater, undefined if the bed never gets hot enough. */
export function preheatOf(vehicle: Vehicle, basis: Basis = "as_built"): number | undefined {
  const heater = heaterOf(vehicle, basis);
  return heater ? preheatMin(heater) : 0;
}

/** What the build record says about preheat, unless it only confirms the spec sheet. */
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
