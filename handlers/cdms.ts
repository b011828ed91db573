import { readCdms } from "../physics/formats/cdm/cdm.ts";
import { conjunctionOf } from "../physics/formats/cdm/conjunction.ts";
import type { Conjunction } from "../physics/probability/conjunction.ts";
import type { CdmAssessment } from "../policy/conjunction/assessment.ts";
import { addKnownBurns, listEarlierBurns } from "../policy/conjunction/earlier-burns.ts";
import type { IncidentContext } from "../policy/incident/context.ts";
import type { Services } from "./ports/services.ts";

// This stands apart from `receive-cdms.ts`, which calls the planner, because the planner needs it.

/** The geometry that a warning was assessed on. */
export async function conjunctionIn(
  services: Pick<Services, "cdms">,
  warning: CdmAssessment,
): Promise<Conjunction> {
  const source = await services.cdms.find(warning.id);
  if (source && warning.risk.assumed) return JSON.parse(source);
  const [cdm] = source ? readCdms(source) : [];
  if (!cdm) throw new Error(`The message ${warning.id} is not in the store`);
  return conjunctionOf(cdm, warning.ourIndex, warning.hbrM);
}

/** The same, with our burns that the message is known to lack. */
export const loadWithKnownBurns = async (
  services: Pick<Services, "cdms">,
  context: IncidentContext,
  warning: CdmAssessment,
): Promise<Conjunction> =>
  addKnownBurns(await conjunctionIn(services, warning), listEarlierBurns(context, warning));
