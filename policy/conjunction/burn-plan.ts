import { type Burn, burnEnd } from "../../physics/avoidance/burn.ts";
import { magnitude } from "../../physics/orbit/vector.ts";
import { HOUR, iso, MINUTE, SECOND } from "../../physics/time.ts";
import type { CommandSpec, Evidence, Plan, Step } from "../authority/proposal.ts";
import { BURN, type BURN_VALUES, type CommandTemplate, fillTemplate } from "../fleet/actions.ts";
import { preheatOf } from "../fleet/preheat.ts";
import type { Vehicle } from "../fleet/vehicle.ts";
import { ignitionSlipS } from "./burn-limits.ts";

function valuesOf({ startAt, durationS, deltaVMps }: Burn): Record<string, string> {
  return {
    startAt: iso(startAt),
    durationS: durationS.toFixed(3),
    deltaVMps: magnitude(deltaVMps).toFixed(4),
    rMps: deltaVMps.r.toFixed(4),
    tMps: deltaVMps.t.toFixed(4),
    nMps: deltaVMps.n.toFixed(4),
  } satisfies Record<(typeof BURN_VALUES)[number], string>;
}

const cleared = (field: string, says: string): Evidence => ({ kind: "reading", field, atMost: 0, says });

/** The exact commands that fly a burn on this vehicle as built, or undefined if it cannot fly one. */
export function planBurnCommands(vehicle: Vehicle, burn: Burn): Plan | undefined {
  const templates = vehicle.actions[BURN]?.steps;
  const preheatMin = preheatOf(vehicle);
  if (!templates || preheatMin === undefined) return undefined;

  const values = valuesOf(burn);
  const order = (name: string, template: CommandTemplate, evidence: Evidence, takesS = 0): CommandSpec => ({
    name,
    command: template.command,
    arguments: Object.fromEntries(
      Object.entries(template.arguments).map(([key, text]) => [key, fillTemplate(text, values)]),
    ),
    evidence,
    takesS,
  });

  const uplink = vehicle.uplinkMin * MINUTE;
  const margin = vehicle.marginMin * MINUTE;
  const late = ignitionSlipS(vehicle);
  const deadline = Math.floor(burn.startAt - preheatMin * MINUTE);
  const decideBy = deadline - uplink;

  const steps: Step[] = [];
  if (templates.preheat && vehicle.heater) {
    const { readyC } = vehicle.heater;
    const hot: Evidence = {
      kind: "reading",
      field: "bedTempC",
      atLeast: readyC,
      says: `bed at ${readyC} °C`,
    };
    steps.push({
      ...order("preheat", templates.preheat, hot, preheatMin * 60),
      // With no contact at the time, the heater has to come on by itself.
      executeAt: vehicle.stations.length > 0 ? deadline - margin : undefined,
      sendAt: decideBy - margin,
      notAfter: vehicle.stations.length > 0 ? decideBy - margin : decideBy,
      undo: order("heater_off", templates.preheat.undo, cleared("heaterOn", "heater off")),
    });
  }
  steps.push({
    ...order("burn", templates.burn, { kind: "burn", burn, lateS: late, says: "burn flown" }, burn.durationS),
    sendAt: burn.startAt - uplink - margin,
    notAfter: burn.startAt + late * SECOND - uplink,
    executeAt: burn.startAt,
    undo: order("cancel_burn", templates.burn.undo, cleared("burnLoaded", "burn deleted on board")),
  });

  return {
    steps,
    deadline,
    decideBy: steps[0]?.notAfter ?? decideBy,
    commitAt: deadline - vehicle.commitLeadH * HOUR,
    slot: { from: deadline - margin, to: burnEnd(burn) + late * SECOND },
    uplinkS: uplink / SECOND,
  };
}
