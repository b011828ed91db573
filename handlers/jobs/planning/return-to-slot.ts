import { totalDeltaVMps } from "../../../physics/avoidance/burn.ts";
import { RETURN_HORIZON } from "../../../physics/avoidance/return-to-slot.ts";
import { HOUR, SECOND } from "../../../physics/time.ts";
import {
  awaitsReturn,
  governingAssessment,
  type ReturnOutcome,
} from "../../../policy/conjunction/approach.ts";
import type { CdmAssessment } from "../../../policy/conjunction/assessment.ts";
import { burnLimits } from "../../../policy/conjunction/burn-limits.ts";
import type { Vehicle } from "../../../policy/fleet/vehicle.ts";
import type { IncidentContext } from "../../../policy/incident/context.ts";
import { spentMps } from "../../../policy/incident/rule-inputs.ts";
import { listBurns } from "../../../policy/ledger/ledger.ts";
import { nextAtWork, onCallNow } from "../../../policy/rota/cover.ts";
import { outagesAt } from "../../../policy/schedule/outages.ts";
import { passesOf } from "../../catalog.ts";
import { conjunctionIn } from "../../cdms.ts";
import { receivePlannedBurn } from "../../planned-burns.ts";
import type { Services } from "../../ports/services.ts";
import { type DecisionServices, loadIncidentContext, submitToIncident } from "../../submit.ts";

type Needs = DecisionServices & Pick<Services, "feeds" | "ephemerides" | "physics" | "cdms">;

/** Nobody is woken for a return, so it leaves this long from the time when somebody is at work. */
const TIME_TO_DECIDE = 4 * HOUR;

async function requestReturn(
  services: Needs,
  { state, incident, fleet, now }: IncidentContext,
  vehicle: Vehicle,
  warning: CdmAssessment,
): Promise<ReturnOutcome> {
  // The ledger has every manoeuvre that was flown for this approach, top-ups included.
  const [first, ...later] = listBurns(state.ledger).flatMap(({ flown }) =>
    flown?.incidentId === incident.id ? flown.burn : [],
  );
  if (!first) return { obstacle: "the burns are no longer on record" };
  const conjunction = await conjunctionIn(services, warning);
  const until = warning.tca + RETURN_HORIZON;
  const limits = burnLimits(
    { ...vehicle, drag: undefined },
    {
      tca: until,
      now,
      passes: await passesOf(services, vehicle, { from: now, to: until }, conjunction),
      spentMps: spentMps(state, incident) - totalDeltaVMps([first, ...later]),
      targetPc: fleet.risk.targetPc,
      outages: outagesAt(state.ledger.outageForecast, now),
    },
  );
  if ("impossible" in limits) return { obstacle: limits.impossible };
  const decidedAt = nextAtWork(fleet, onCallNow(fleet, now), now) + TIME_TO_DECIDE;
  const loading = limits.loading && { ...limits.loading, decisionS: (decidedAt - warning.tca) / SECOND };
  const back = await services.physics.planReturn({
    conjunction,
    burns: [first, ...later],
    limits: { ...limits, loading },
  });
  if ("obstacle" in back) return back;
  const [burn, ...more] = back.burns;
  if (!burn) return { obstacle: "the burns started no drift" };
  const { incidentId, refusal } = await receivePlannedBurn(services, vehicle, {
    id: `${incident.id}-return`,
    name: "return to the slot",
    burns: [burn, ...more],
    source: `from ${incident.id}`,
  });
  return incidentId && !refusal
    ? { incidentId, burns: [burn, ...more], aheadM: back.aheadM }
    : { obstacle: "its burns were not accepted" };
}

/** Once an approach is over, proposes the burns that stop the drift, as a planned burn with its own approval. */
export async function proposeReturn(services: Needs, incidentId: string): Promise<undefined> {
  const context = await loadIncidentContext(services, incidentId);
  const warning = context && governingAssessment(context.incident);
  if (!context?.vehicle?.avoidance.returnToSlot || !warning || !awaitsReturn(context.incident)) return;
  const outcome = await requestReturn(services, context, context.vehicle, warning);
  await submitToIncident(services, { type: "recordReturn", incidentId, outcome });
}
