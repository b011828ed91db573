import type { Manoeuvre } from "../physics/avoidance/burn.ts";
import type { Instant } from "../physics/time.ts";
import { burnsOf } from "../policy/authority/proposal.ts";
import { approachOf } from "../policy/conjunction/approach.ts";
import type { CdmAssessment } from "../policy/conjunction/assessment.ts";
import type { Vehicle } from "../policy/fleet/vehicle.ts";
import type { IncidentContext } from "../policy/incident/context.ts";
import type { Incident } from "../policy/incident/incident.ts";
import { findRequiredScreening, nextSubmissionAt } from "../policy/provider-screening/gate.ts";
import type { CandidateSubmission } from "../policy/provider-screening/provider-screening.ts";
import { buildCandidate, nameCandidate } from "./ephemerides.ts";
import type { Services } from "./ports/services.ts";
import { type DecisionServices, loadIncidentContext, submitToIncident } from "./submit.ts";

// A burn's trajectory goes to a provider, and the CDMs that come back go to the incident that offered the burn.

type Needs = DecisionServices & Pick<Services, "feeds" | "ephemerides" | "physics">;

/** Undefined if another run of this job has sent it. */
async function sendCandidate(
  services: Needs,
  vehicle: Vehicle,
  context: IncidentContext,
  burns: Manoeuvre,
): Promise<CandidateSubmission | undefined> {
  const candidate = await buildCandidate(services, context, vehicle, burns);
  if (!candidate) return { status: "not_built", reason: "the vehicle has no ephemeris" };
  if (candidate.status === "not_built") return candidate;
  if (!services.feeds?.uploadCandidate) return { status: "by_hand" };
  if (
    await submitToIncident(services, {
      type: "intendCandidateUpload",
      incidentId: context.incident.id,
      burns,
    })
  )
    return undefined;
  const batchIds: string[] = [];
  for (const { messageId, ocm } of candidate.trajectories) {
    const upload = await services.feeds.uploadCandidate(`${messageId}.ocm`, ocm);
    if (upload.status === "rejected") return { status: "rejected", reason: upload.reasons.join("; ") };
    if (upload.status === "accepted") batchIds.push(upload.batchId);
    else if (batchIds.length === 0) return upload;
    // Another try would repeat the uploads that have arrived.
    else
      return {
        status: "unknown",
        reason: `it took ${batchIds.length} of ${candidate.trajectories.length}, and then ${upload.reason}`,
      };
  }
  return { status: "accepted", batchId: batchIds.join(", ") };
}

/** Has the burn on offer screened, if its vehicle requires that. */
export async function submitCandidate(services: Needs, incidentId: string): Promise<Instant | undefined> {
  const context = await loadIncidentContext(services, incidentId);
  const screening = context && findRequiredScreening(context);
  if (!context?.vehicle || !screening) return undefined;
  const { vehicle, now } = context;
  const dueAt = nextSubmissionAt(screening, now);
  if (dueAt === undefined || dueAt > now) return dueAt;
  const { burns } = screening;
  const name = nameCandidate(vehicle.catalogId, burns);
  const submission = await sendCandidate(services, vehicle, context, burns);
  if (submission)
    await submitToIncident(services, {
      type: "recordCandidateSubmission",
      incidentId,
      burns,
      name,
      submission,
    });
  return undefined;
}

function listCandidates(incident: Incident): Manoeuvre[] {
  const { offer, sequence, providerScreenings = [] } = incident;
  const proposals = [
    offer?.proposal,
    sequence?.proposal,
    ...(approachOf(incident)?.planning?.proposals ?? []),
  ];
  return [
    ...proposals.map((one) => one && burnsOf(one)),
    ...providerScreenings.map(({ burns }) => burns),
  ].filter((burns) => burns !== undefined);
}

/** Files a what-if CDM under the burn that it names, whichever object it is about. */
export async function fileUnderCandidate(
  services: DecisionServices,
  vehicle: Vehicle,
  warning: CdmAssessment,
): Promise<void> {
  if (!warning.whatIf?.ours) return;
  // A provider may add to the name, or change its case.
  const tested = warning.whatIf.name.toUpperCase();
  for (const incident of (await services.logs.state(vehicle.name)).incidents) {
    const burns = listCandidates(incident).find((one) =>
      tested.includes(nameCandidate(vehicle.catalogId, one).toUpperCase()),
    );
    if (burns)
      await submitToIncident(services, {
        type: "receiveCandidateCdm",
        incidentId: incident.id,
        burns,
        warning,
      });
  }
}
