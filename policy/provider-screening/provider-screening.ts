import type { Burn, Manoeuvre } from "../../physics/avoidance/burn.ts";
import type { Instant } from "../../physics/time.ts";
import type { CdmAssessment } from "../conjunction/assessment.ts";

// A provider screens our trajectory with a burn in it, against objects and orbits that no public catalogue has.

/** What became of a trajectory that was to be screened. Only `accepted` means that a screening will run. */
export type CandidateSubmission =
  | { status: "accepted"; batchId: string }
  | { status: "by_hand" }
  | { status: "not_built" | "not_sent" | "rejected" | "unknown"; reason: string };

/** The screening of exactly these burns. Any other burn needs one of its own. */
export interface ProviderScreening {
  burns: Manoeuvre;
  submission?: CandidateSubmission & { at: Instant };
  attempts: number;
  /** The CDMs that came back for it. */
  results: CdmAssessment[];
  /** An approver's word. A danger that comes back later cancels it. */
  released?: { as: "clear" | "waived"; by: string };
}

export type ProviderScreeningEvent = { burns: Manoeuvre } & (
  | { type: "CandidateUploadIntended" }
  | { type: "CandidateSubmitted"; name: string; submission: CandidateSubmission }
  | { type: "CandidateCdmReceived"; warning: CdmAssessment; isNewDanger: boolean }
  | { type: "ProviderScreeningCleared"; by: string }
  | { type: "ProviderScreeningWaived"; by: string; reason: string }
);

export type ProviderScreeningInput =
  | { type: "intendCandidateUpload"; burns: Manoeuvre }
  | { type: "recordCandidateSubmission"; burns: Manoeuvre; name: string; submission: CandidateSubmission }
  | { type: "receiveCandidateCdm"; burns: Manoeuvre; warning: CdmAssessment }
  | { type: "recordScreeningClear"; by: string; offer: number }
  | { type: "waiveScreening"; by: string; offer: number; reason: string };

/** The same for two manoeuvres exactly when they give the same trajectory. */
export const fingerprintBurns = (burns: Burn[]): string =>
  burns.map(({ startAt, durationS, deltaVMps: { r, t, n } }) => [startAt, durationS, r, t, n]).join(";");

/** An incident's screening of these burns, which is empty if nothing has been done about them. */
export const findScreening = (screenings: ProviderScreening[] = [], burns: Manoeuvre): ProviderScreening =>
  screenings.find((one) => fingerprintBurns(one.burns) === fingerprintBurns(burns)) ?? {
    burns,
    attempts: 0,
    results: [],
  };

function listChanges(
  { attempts, results, released }: ProviderScreening,
  event: ProviderScreeningEvent & { at: Instant },
): Partial<ProviderScreening> {
  switch (event.type) {
    case "CandidateUploadIntended":
      return { submission: { status: "unknown", reason: "no answer has come", at: event.at } };
    case "CandidateSubmitted":
      return { submission: { ...event.submission, at: event.at }, attempts: attempts + 1 };
    case "CandidateCdmReceived":
      return { results: [...results, event.warning], released: event.isNewDanger ? undefined : released };
    case "ProviderScreeningCleared":
      return { released: { as: "clear", by: event.by } };
    case "ProviderScreeningWaived":
      return { released: { as: "waived", by: event.by } };
  }
}

export function evolveScreenings(
  screenings: ProviderScreening[] = [],
  event: ProviderScreeningEvent & { at: Instant },
): ProviderScreening[] {
  const before = findScreening(screenings, event.burns);
  return [...screenings.filter((one) => one !== before), { ...before, ...listChanges(before, event) }];
}
