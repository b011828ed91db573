import { type Burn, burnEnd, type Manoeuvre, manoeuvreSpan } from "../../physics/avoidance/burn.ts";
import { magnitude } from "../../physics/orbit/vector.ts";
import { HOUR, iso, MINUTE, SECOND } from "../../physics/time.ts";
import type { Plan } from "../authority/proposal.ts";
import { BURN, type BURN_VALUES, fillCommand } from "../fleet/actions.ts";
import { preparationOf } from "../fleet/burn-preparation.ts";
import { hasPasses } from "../fleet/schedule.ts";
import type { Vehicle } from "../fleet/vehicle.ts";
import { GRACE } from "../procedure/sequence.ts";
import { chainCommands, type UnchainedCommand } from "../procedure/steps.ts";
import { ignitionSlipS } from "./burn-limits.ts";
import { planSpellCommands } from "./drag.ts";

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

/** The exact commands that fly a manoeuvre on this vehicle as built, or undefined if it cannot fly one. */
export function planBurnCommands(vehicle: Vehicle, burns: Manoeuvre): Plan | undefined {
  if (burns[0].isDrag) return planSpellCommands(vehicle, burns[0]);
  const templates = vehicle.actions[BURN]?.steps;
  const preparation = preparationOf(vehicle);
  const leadMin = preparation ? preparation.takesMin : 0;
  if (!templates || leadMin === undefined) return undefined;

  const uplink = vehicle.uplinkMin * MINUTE;
  const margin = vehicle.marginMin * MINUTE;
  const lateS = ignitionSlipS(vehicle);
  const startBy = ({ startAt }: Burn) => Math.floor(startAt - leadMin * MINUTE);
  const numbered = (name: string, index: number) => (burns.length > 1 ? `${name}_${index + 1}` : name);
  function roomFor(index: number): string | undefined {
    const leaving = index - (vehicle.propulsion?.maxLoaded ?? Infinity);
    return leaving >= 0 ? numbered("burn", leaving) : undefined;
  }

  const prepare = (burn: Burn, index: number): UnchainedCommand[] => {
    const template = preparation && templates[preparation.name];
    if (!template) return [];
    const sendAt = startBy(burn) - uplink - margin;
    return [
      {
        name: numbered(preparation.name, index),
        ...fillCommand(template, valuesOf(burn)),
        evidence: { kind: "reading", ...preparation.doneWhen },
        takesS: leadMin * 60,
        // With no contact at the time, it has to start by itself.
        executeAt: hasPasses(vehicle) ? sendAt + uplink : undefined,
        sendAt,
        notAfter: hasPasses(vehicle) ? sendAt : sendAt + margin,
        roomAfter: roomFor(index),
        undo: {
          name: numbered(preparation.undo.name, index),
          ...fillCommand(template.undo, valuesOf(burn)),
          evidence: { kind: "reading", ...preparation.undo.doneWhen },
          takesS: 0,
        },
      },
    ];
  };

  const fire = (burn: Burn, index: number): UnchainedCommand => {
    const before = burns[index - 1];
    const notAfter = burn.startAt + lateS * SECOND - uplink;
    const says = burns.length > 1 ? `burn ${index + 1} of ${burns.length} flown` : "burn flown";
    return {
      name: numbered("burn", index),
      ...fillCommand(templates.burn, valuesOf(burn)),
      evidence: { kind: "burn", burn, lateS, says },
      takesS: burn.durationS,
      sendAt: burn.startAt - uplink - margin,
      notAfter,
      executeAt: burn.startAt,
      loadsAhead: before && !preparation && notAfter < burnEnd(before) + GRACE,
      roomAfter: roomFor(index),
      undo: {
        name: numbered("cancel_burn", index),
        ...fillCommand(templates.burn.undo, valuesOf(burn)),
        evidence: { kind: "reading", field: "burnLoaded", atMost: 0, says: "burn deleted on board" },
        takesS: 0,
      },
    };
  };

  const steps = chainCommands(burns.flatMap((burn, index) => [...prepare(burn, index), fire(burn, index)]));
  const deadline = startBy(burns[0]);
  return {
    steps,
    deadline,
    decideBy: Math.min(...steps.flatMap(({ notAfter }) => notAfter ?? [])),
    commitAt: deadline - vehicle.commitLeadH * HOUR,
    slot: { from: deadline - margin, to: manoeuvreSpan(burns).to + lateS * SECOND },
    uplinkS: uplink / SECOND,
    ...(preparation?.record && { asBuilt: preparation.remark }),
  };
}
