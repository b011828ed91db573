import { approachOf, governingAssessment } from "../../../policy/conjunction/approach.ts";
import { listBurnsToWeigh } from "../../../policy/conjunction/burn-risk.ts";
import { loadWithKnownBurns } from "../../cdms.ts";
import type { Services } from "../../ports/services.ts";
import { type DecisionServices, loadIncidentContext, submitToIncident } from "../../submit.ts";

/** Works out the worst that our own burns could make of an approach that its message calls green or yellow. */
export async function weighBurnRisk(
  services: DecisionServices & Pick<Services, "physics" | "cdms">,
  incidentId: string,
): Promise<undefined> {
  const context = await loadIncidentContext(services, incidentId);
  const burnRisk = approachOf(context?.incident)?.burnRisk;
  const warning = context && governingAssessment(context.incident);
  if (!context || !warning || !burnRisk?.isDue) return;
  const [worst] = await services.physics.worstOutcomes({
    conjunction: await loadWithKnownBurns(services, context, warning),
    planned: [[]],
    possible: listBurnsToWeigh(context),
  });
  if (worst)
    await submitToIncident(services, { type: "recordBurnRisk", incidentId, basis: burnRisk.basis, worst });
}
