import { MINUTE } from "../../physics/time.ts";
import type { AsBuilt } from "../../policy/fleet/as-built.ts";
import { approvers, type Fleet } from "../../policy/fleet/fleet.ts";
import { convertUnit } from "../../policy/fleet/record/units.ts";
import type { Vehicle } from "../../policy/fleet/vehicle.ts";
import { withVersion } from "../fleet/read.ts";
import type { Scenario } from "./scenario.ts";

type Change = (scenario: Scenario, value: number) => Omit<Fleet, "version">;

const EXTRA_SHIFT = 10 * MINUTE;

/** An as-built value with another measurement, and the build record with its source changed to match. */
function remeasure({ record }: Vehicle, value: AsBuilt, measured: number, unit: string) {
  const changed = <Row extends { id: string; unit: string }>(row: Row): Row =>
    row.id === value.record && row.unit ? { ...row, measured: convertUnit(measured, unit, row.unit) } : row;
  return {
    value: { record: "--set", ...value, measured },
    record: record && {
      ...record,
      measurements: record.measurements.map(changed),
      nonconformances: record.nonconformances.map(changed),
    },
  };
}

function onVehicles(
  { fleet }: Scenario,
  section: keyof Vehicle,
  change: (vehicle: Vehicle) => Vehicle,
): Fleet {
  if (!fleet.vehicles.some((vehicle) => vehicle[section]))
    throw new Error(`No vehicle's file has a ${section} to change.`);
  return { ...fleet, vehicles: fleet.vehicles.map(change) };
}

/** What `--set` can change. A measurement changes in the record, and so in the simulated vehicle too. */
const CHANGES = {
  "heater.resistanceOhm": (scenario, ohm) =>
    onVehicles(scenario, "heater", ({ heater, ...vehicle }) => {
      if (!heater) return vehicle;
      const { value, record } = remeasure(vehicle, heater.resistanceOhm, ohm, "Ω");
      return { ...vehicle, record, heater: { ...heater, resistanceOhm: value } };
    }),
  "battery.capacityAh": (scenario, ah) =>
    onVehicles(scenario, "battery", ({ battery, ...vehicle }) => {
      if (!battery) return vehicle;
      const { value, record } = remeasure(vehicle, battery.capacityAh, ah, "Ah");
      return { ...vehicle, record, battery: { ...battery, capacityAh: value } };
    }),
  "operator.fromMin": ({ fleet, startsAt }, minutes) => {
    const [person = "", backup] = approvers(fleet);
    const from = startsAt + minutes * MINUTE;
    const { dated = [], weekly = [] } = fleet.rota ?? {};
    return {
      ...fleet,
      rota: { weekly, dated: [...dated, { person, backup, from, to: from + EXTRA_SHIFT }] },
    };
  },
} satisfies Record<string, Change>;

export type WhatIf = [name: keyof typeof CHANGES, value: number];

export const WHAT_IF_NAMES = Object.keys(CHANGES) as WhatIf[0][];

export function withChanges(scenario: Scenario, changes: WhatIf[]): Scenario {
  let { fleet } = scenario;
  for (const [name, value] of changes) fleet = withVersion(CHANGES[name]({ ...scenario, fleet }, value));
  return { ...scenario, fleet };
}
