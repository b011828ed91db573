import { type Instant, MINUTE } from "../../physics/time.ts";
import { burnsOf, type Proposal } from "../authority/proposal.ts";
import {
  type CdmAssessment,
  isCalm,
  mayLowerRisk,
  sameApproach,
  supersedes,
} from "../conjunction/assessment.ts";
import type { IncidentContext } from "../incident/context.ts";
import { liveSequence, openOffer } from "../incident/incident.ts";
import { findScreening, type ProviderScreening } from "./provider-screening.ts";

// Whether a go must wait for a provider's screening.

type Context = Pick<IncidentContext, "incident" | "vehicle">;

/** The wait before a trajectory that never left is tried again. It doubles with each attempt. */
const FIRST_RETRY_WAIT = 5 * MINUTE;

export const isSameEncounter = (a: CdmAssessment, b: CdmAssessment): boolean =>
  a.other.id === b.other.id && sameApproach(a, b);

/** The newest CDM of each approach that a screening found, worst first. */
export function listFindings({ results }: ProviderScreening): CdmAssessment[] {
  const newest = results.filter(
    (one) => !results.some((other) => isSameEncounter(other, one) && supersedes(other, one)),
  );
  return newest.sort((a, b) => Number(isCalm(a)) - Number(isCalm(b)) || b.risk.pc - a.risk.pc);
}

export const findDanger = (screening: ProviderScreening): CdmAssessment | undefined =>
  listFindings(screening).find((one) => !isCalm(one));

export const describeDanger = ({ level }: CdmAssessment): string =>
  `the provider's screening found an approach that is ${level}`;

export function screeningOf({ incident }: Context, proposal: Proposal): ProviderScreening | undefined {
  const burns = burnsOf(proposal);
  return burns && findScreening(incident.providerScreenings, burns);
}

/** Why no go can be taken for a proposal yet. A clear screening returns no CDM, so silence never ends the wait. */
export function whyGoWaits(context: Context, proposal: Proposal): string | undefined {
  const screening = context.vehicle?.providerScreening && screeningOf(context, proposal);
  if (!screening || screening.released) return undefined;
  const danger = findDanger(screening);
  if (danger) return describeDanger(danger);
  return screening.results.some(mayLowerRisk) ? undefined : "the provider's screening has not come back";
}

/** Why a proposal needs a person. Nothing marks a screening's last CDM, so only a person can say that it is clear. */
export function findScreeningDoubt(context: Context, proposal: Proposal): string | undefined {
  const screening = screeningOf(context, proposal);
  const danger = screening && findDanger(screening);
  if (danger) return describeDanger(danger);
  if (!screening || !context.vehicle?.providerScreening || liveSequence(context.incident)) return undefined;
  return screening.released?.as === "clear"
    ? undefined
    : "nobody has recorded a clear screening by the provider";
}

/** How much sooner than the deadline a person is needed, to have the burn on offer screened. */
export function screeningLeadMs(context: Context): number {
  const proposal = openOffer(context.incident)?.proposal;
  if (!proposal || !whyGoWaits(context, proposal)) return 0;
  const screening = screeningOf(context, proposal);
  const isRunning = screening?.submission?.status === "accepted" && !findDanger(screening);
  return isRunning ? 0 : (context.vehicle?.providerScreening?.turnaroundMin ?? 0) * MINUTE;
}

/** When the trajectory may be sent. An upload is not idempotent, so one that may have arrived is never repeated. */
export function nextSubmissionAt(screening: ProviderScreening, now: Instant): Instant | undefined {
  const { submission, attempts, released, results } = screening;
  if (released || results.length > 0) return undefined;
  if (!submission) return now;
  const neverLeft = submission.status === "not_built" || submission.status === "not_sent";
  return neverLeft ? submission.at + FIRST_RETRY_WAIT * 2 ** (attempts - 1) : undefined;
}

/** The screening that the open offer must have, if its vehicle requires one. */
export function findRequiredScreening(context: Context): ProviderScreening | undefined {
  const offer = openOffer(context.incident);
  const canBeApproved = offer?.proposal.plan && offer.verdict.tier !== "refused";
  return canBeApproved && context.vehicle?.providerScreening
    ? screeningOf(context, offer.proposal)
    : undefined;
}
