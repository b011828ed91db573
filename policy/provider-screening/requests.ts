import { isCalm } from "../conjunction/assessment.ts";
import { type IncidentContext, type InputResult, type Refusal, refuse } from "../incident/context.ts";
import type { NewEvent } from "../incident/events.ts";
import { liveSequence, openOffer } from "../incident/incident.ts";
import type { InputOf } from "../incident/inputs.ts";
import { peopleInvolved, stoppableSequence, stopSequence } from "../procedure/stopping.ts";
import { onCallNow } from "../rota/cover.ts";
import {
  describeDanger,
  findDanger,
  findRequiredScreening,
  isSameEncounter,
  listFindings,
  nextSubmissionAt,
  screeningOf,
  whyGoWaits,
} from "./gate.ts";
import { findScreening, fingerprintBurns, type ProviderScreening } from "./provider-screening.ts";

/** The intent is stored before the upload, so that a crash or a second worker cannot send it twice. */
export function intendCandidateUpload(
  { incident, now }: IncidentContext,
  { burns }: InputOf<"intendCandidateUpload">,
): InputResult {
  const dueAt = nextSubmissionAt(findScreening(incident.providerScreenings, burns), now);
  return dueAt !== undefined && dueAt <= now
    ? [{ type: "CandidateUploadIntended", burns }]
    : refuse("already", "This trajectory has already been sent.");
}

export const recordCandidateSubmission = (
  _: IncidentContext,
  { burns, name, submission }: InputOf<"recordCandidateSubmission">,
): InputResult => [{ type: "CandidateSubmitted", burns, name, submission }];

/**
 * A danger in a burn that is already authorised pages. A planned burn is also stopped, because it can wait. An
 * avoidance burn is left to a person, since stopping it brings back the approach that it avoids.
 */
export function receiveCandidateCdm(
  context: IncidentContext,
  { burns, warning }: InputOf<"receiveCandidateCdm">,
): InputResult {
  const { incident, fleet, now } = context;
  const screening = findScreening(incident.providerScreenings, burns);
  if (screening.results.some(({ id }) => id === warning.id)) return [];
  const isNewDanger =
    !isCalm(warning) &&
    !listFindings(screening).some(
      (known) => isSameEncounter(known, warning) && known.level === warning.level,
    );
  const received: NewEvent = { type: "CandidateCdmReceived", burns, warning, isNewDanger };

  const sequence = liveSequence(incident);
  const proposal = sequence?.proposal ?? openOffer(incident)?.proposal;
  const current = proposal && screeningOf(context, proposal);
  if (!proposal || !current || fingerprintBurns(current.burns) !== fingerprintBurns(burns)) return [received];
  if (!sequence) {
    const isAwaited = incident.escalation && incident.escalation.stage !== "notice";
    const isNews = isNewDanger || (whyGoWaits(context, proposal) && screening.results.length === 0);
    return [isAwaited && isNews ? { ...received, page: onCallNow(fleet, now) } : received];
  }
  if (!isNewDanger || sequence.stopped) return [received];
  const paged = { ...received, page: peopleInvolved(context, sequence) };
  const reason = describeDanger(warning);
  return proposal.burns && stoppableSequence(context)
    ? [paged, stopSequence(context, sequence, { cause: "lapsed", reason })]
    : [paged];
}

/** The screening that a person's tap was about, if it still waits for their word. */
function findUnreleased(context: IncidentContext, offer: number): ProviderScreening | Refusal {
  const screening = findRequiredScreening(context);
  if (!screening || context.incident.offer?.number !== offer)
    return refuse("stale", "That burn is no longer on offer, and nothing was recorded. Check the card.");
  const { released } = screening;
  return released
    ? refuse("already", `This screening is recorded as ${released.as}`, [released.by])
    : screening;
}

export function recordScreeningClear(
  context: IncidentContext,
  { by, offer }: InputOf<"recordScreeningClear">,
): InputResult {
  const screening = findUnreleased(context, offer);
  if ("refused" in screening) return screening;
  const danger = findDanger(screening);
  return danger
    ? refuse(
        "not_allowed",
        `A CDM came back ${danger.level}, so it is not clear. Choose another burn, or waive it.`,
      )
    : [{ type: "ProviderScreeningCleared", burns: screening.burns, by }];
}

export function waiveScreening(
  context: IncidentContext,
  { by, offer, reason }: InputOf<"waiveScreening">,
): InputResult {
  const screening = findUnreleased(context, offer);
  return "refused" in screening
    ? screening
    : [{ type: "ProviderScreeningWaived", burns: screening.burns, by, reason }];
}
