import { z } from "zod";
import { MINUTE } from "../../physics/time.ts";
import { proposeRemedy } from "../../policy/anomaly/proposals.ts";
import { proposeBurn } from "../../policy/conjunction/planning.ts";
import { formatTenths, formatUtc } from "../../policy/figures.ts";
import type { AsBuilt } from "../../policy/fleet/as-built.ts";
import { preheatOf } from "../../policy/fleet/preheat.ts";
import type { Vehicle } from "../../policy/fleet/vehicle.ts";
import { governingAssessment } from "../../policy/incident/incident.ts";
import { judgeInContext } from "../../policy/incident/offers.ts";
import { proposalLine, verdictLine } from "./situation.ts";
import { defineTool, type Lines, type Tool, type ToolContext } from "./tool.ts";

// The real planner, detectors and policy on an imagined case. Nothing that they find can reach the card.

const asDrawn = ({ measured: _measured, record: _record, ...drawn }: AsBuilt): AsBuilt => drawn;

const IN_SPEC = {
  heater: ({ heater }: Vehicle) => heater && { ...heater, resistanceOhm: asDrawn(heater.resistanceOhm) },
  battery: ({ battery }: Vehicle) => battery && { ...battery, capacityAh: asDrawn(battery.capacityAh) },
  tank: ({ tank }: Vehicle) => tank && { ...tank, leakSccS: asDrawn(tank.leakSccS) },
  tracker: ({ tracker }: Vehicle) => tracker && { ...tracker, exclusionDeg: asDrawn(tracker.exclusionDeg) },
};

async function burnLines(toolContext: ToolContext, vehicle: Vehicle, startAt?: number): Promise<Lines> {
  const context = { ...toolContext.context, vehicle };
  const { options, dropped = [], passes, obstacle } = await toolContext.plan(vehicle, startAt);
  const all = [...options, ...dropped];
  const option = all.find(({ kind }) => kind === "planned") ?? (startAt === undefined ? all[0] : undefined);
  if (!option) return [`No burn then can be flown and reach the target${obstacle ? `: ${obstacle}` : ""}.`];
  const proposal = proposeBurn(context, option, passes);
  return [proposalLine(toolContext, context, proposal), verdictLine(judgeInContext(context, proposal))];
}

async function faultLines(toolContext: ToolContext, vehicle: Vehicle): Promise<Lines> {
  const context = { ...toolContext.context, vehicle };
  const finding = (await toolContext.examine(vehicle)).find(
    ({ subject }) => subject === context.incident.subject,
  );
  if (!finding) return ["On the same telemetry, the detectors would find nothing here."];
  const proposal = proposeRemedy(context, finding.remedy, await toolContext.passes());
  return [
    `On the same telemetry, the detectors would still find that ${finding.title}.`,
    proposalLine(toolContext, context, proposal),
    verdictLine(judgeInContext(context, proposal)),
  ];
}

function inSpec(toolContext: ToolContext, vehicle: Vehicle): Tool[] {
  const subsystems = (Object.keys(IN_SPEC) as (keyof typeof IN_SPEC)[]).filter((name) => vehicle[name]);
  const imagine = defineTool(
    "what_if_in_spec",
    "Runs the planner or the detectors, and the policy, as if a subsystem were as drawn.",
    z.object({ subsystem: z.enum(subsystems) }),
    async ({ subsystem }) => {
      const drawn = { ...vehicle, [subsystem]: IN_SPEC[subsystem](vehicle) };
      const preheatMin = subsystem === "heater" ? preheatOf(drawn) : undefined;
      return [
        `If the ${subsystem} were in spec:`,
        preheatMin !== undefined && `Preheat would take ${formatTenths(preheatMin)} min.`,
        ...(await (toolContext.context.incident.approach ? burnLines : faultLines)(toolContext, drawn)),
      ];
    },
  );
  return subsystems.length > 0 ? [imagine] : [];
}

function movedBurn(toolContext: ToolContext, vehicle: Vehicle): Tool[] {
  const { incident, now } = toolContext.context;
  const burn = incident.offer?.proposal.option?.burns[0];
  const tca = governingAssessment(incident)?.tca;
  if (!burn || tca === undefined) return [];
  const imagine = defineTool(
    "what_if_burn_moved",
    "Runs the planner and the policy for a burn that many orbits later than the proposed one. Negative is earlier.",
    z.object({ orbits: z.number().min(-8).max(8).multipleOf(0.25) }),
    async ({ orbits }) => {
      const startAt = burn.startAt + orbits * (await toolContext.orbitMin(vehicle)) * MINUTE;
      const when = `${Math.abs(orbits)} orbits ${orbits < 0 ? "earlier" : "later"} is ${formatUtc(startAt, now)}`;
      if (startAt >= tca)
        return [`${when}, after closest approach at ${formatUtc(tca, now)}. A burn then is too late.`];
      return startAt <= now
        ? [`${when}, which has passed.`]
        : [`${when}:`, ...(await burnLines(toolContext, vehicle, startAt))];
    },
  );
  return [imagine];
}

export function whatIfTools(toolContext: ToolContext): Tool[] {
  const { vehicle } = toolContext.context;
  return vehicle ? [...movedBurn(toolContext, vehicle), ...inSpec(toolContext, vehicle)] : [];
}
