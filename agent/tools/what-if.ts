import { z } from "zod";
import { MINUTE } from "../../physics/time.ts";
import type { Fact } from "../../policy/advice/advice.ts";
import { proposeRemedy } from "../../policy/anomaly/proposals.ts";
import type { Proposal } from "../../policy/authority/proposal.ts";
import { approachOf, governingAssessment } from "../../policy/conjunction/approach.ts";
import { proposeBurn } from "../../policy/conjunction/planning.ts";
import { formatTenths, formatUtc } from "../../policy/figures.ts";
import type { AsBuilt } from "../../policy/fleet/as-built.ts";
import { preheatOf } from "../../policy/fleet/burn-preparation.ts";
import type { Vehicle } from "../../policy/fleet/vehicle.ts";
import { judgeInContext } from "../../policy/incident/offers.ts";
import { describeOption, describeVerdict } from "../facts/decision.ts";
import { actionFact } from "../facts/fact.ts";
import { defineTool, type Tool, type ToolContext } from "./tool.ts";

// The real planner, detectors and policy on an imagined case. Nothing that they find can reach the card.

const asDrawn = ({ measured: _measured, record: _record, ...drawn }: AsBuilt): AsBuilt => drawn;

const IN_SPEC = {
  heater: ({ heater }: Vehicle) => heater && { ...heater, resistanceOhm: asDrawn(heater.resistanceOhm) },
  battery: ({ battery }: Vehicle) => battery && { ...battery, capacityAh: asDrawn(battery.capacityAh) },
  tank: ({ tank }: Vehicle) => tank && { ...tank, leakSccS: asDrawn(tank.leakSccS) },
  tracker: ({ tracker }: Vehicle) => tracker && { ...tracker, exclusionDeg: asDrawn(tracker.exclusionDeg) },
};

/** What would hold in an imagined case, by what each value is of. */
type Outcome = Record<string, string>;

/** Every label carries the supposition, so that an imagined figure is never read as a real one. */
const imaginedFacts = (id: string, supposing: string, outcome: Outcome): Fact[] =>
  Object.entries(outcome).map(([what, value]) =>
    actionFact(`${id}_${what}`, `If ${supposing}, ${what}`, value),
  );

const proposalOutcome = (imagined: ToolContext, proposal: Proposal): Outcome => ({
  action: describeOption(imagined, proposal),
  tier: describeVerdict(judgeInContext(imagined.context, proposal)),
});

async function imagineBurn(toolContext: ToolContext, vehicle: Vehicle, startAt?: number): Promise<Outcome> {
  const context = { ...toolContext.context, vehicle };
  const { options, dropped = [], passes, obstacle } = await toolContext.plan(vehicle, startAt);
  const all = [...options, ...dropped];
  const option = all.find(({ kind }) => kind === "planned") ?? all[0];
  if (!option)
    return { action: `no manoeuvre can be flown and reach the target${obstacle ? `: ${obstacle}` : ""}` };
  const outcome = proposalOutcome({ ...toolContext, context }, proposeBurn(context, option, passes));
  const isLater = startAt !== undefined && option.burns[0].startAt > startAt + MINUTE;
  return isLater
    ? { ...outcome, action: `the planner's choice from then on is to ${outcome.action}` }
    : outcome;
}

async function imagineFault(toolContext: ToolContext, vehicle: Vehicle): Promise<Outcome> {
  const context = { ...toolContext.context, vehicle };
  const finding = (await toolContext.examine(vehicle)).find(
    ({ subject }) => subject === context.incident.subject,
  );
  if (!finding) return { finding: "none, on the same telemetry" };
  const proposal = proposeRemedy(context, finding.remedy, await toolContext.passes());
  return {
    finding: `${finding.title}, on the same telemetry`,
    ...proposalOutcome({ ...toolContext, context }, proposal),
  };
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
      return imaginedFacts(`if_${subsystem}_in_spec`, `the ${subsystem} were in spec`, {
        ...(preheatMin !== undefined && { preheat: `${formatTenths(preheatMin)} min` }),
        ...(await (approachOf(toolContext.context.incident) ? imagineBurn : imagineFault)(
          toolContext,
          drawn,
        )),
      });
    },
  );
  return subsystems.length > 0 ? [imagine] : [];
}

/** What the planner and the policy make of a burn that starts at another time. */
export async function imagineBurnAt(
  toolContext: ToolContext,
  vehicle: Vehicle,
  startAt: number,
): Promise<Outcome> {
  const { incident, now } = toolContext.context;
  const tca = governingAssessment(incident)?.tca ?? now;
  if (startAt <= now) return { action: "no burn, since that time has passed" };
  if (startAt >= tca)
    return { action: `no burn, since that is after closest approach at ${formatUtc(tca, now)}` };
  return imagineBurn(toolContext, vehicle, startAt);
}

function movedBurn(toolContext: ToolContext, vehicle: Vehicle): Tool[] {
  const { incident, now } = toolContext.context;
  const burn = incident.offer?.proposal.option?.burns[0];
  if (!burn || !approachOf(incident)) return [];
  const imagine = defineTool(
    "what_if_burn_moved",
    "Runs the planner and the policy for a burn that many orbits later than the proposed one. Negative is earlier.",
    z.object({ orbits: z.number().min(-8).max(8).multipleOf(0.25) }),
    async ({ orbits }) => {
      const startAt = burn.startAt + orbits * (await toolContext.orbitMin(vehicle)) * MINUTE;
      const [count, way] = [Math.abs(orbits), orbits < 0 ? "earlier" : "later"];
      const supposing = `the burn were ${count} orbit${count === 1 ? "" : "s"} ${way} (${formatUtc(startAt, now)})`;
      const outcome = await imagineBurnAt(toolContext, vehicle, startAt);
      return imaginedFacts(`if_${count}_orbits_${way}`, supposing, outcome);
    },
  );
  return [imagine];
}

export function whatIfTools(toolContext: ToolContext): Tool[] {
  const { vehicle } = toolContext.context;
  return vehicle ? [...movedBurn(toolContext, vehicle), ...inSpec(toolContext, vehicle)] : [];
}
