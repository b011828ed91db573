import { MINUTE } from "../../../physics/time.ts";
import type { Plan } from "../../../policy/authority/proposal.ts";
import type { CdmAssessment } from "../../../policy/conjunction/assessment.ts";
import { formatUtc } from "../../../policy/figures.ts";
import type { IncidentContext } from "../../../policy/incident/context.ts";
import { liveSequence, openOffer } from "../../../policy/incident/incident.ts";
import {
  findDanger,
  findRequiredScreening,
  listFindings,
  screeningOf,
  whyGoWaits,
} from "../../../policy/provider-screening/gate.ts";
import type {
  CandidateSubmission,
  ProviderScreening,
} from "../../../policy/provider-screening/provider-screening.ts";
import { LEVEL_ICON, otherPhrase, riskPhrase } from "../phrases.ts";
import { capitalise, defuseText } from "../text.ts";
import { listButtons } from "./button-layout.ts";
import { button, buttonRow } from "./buttons.ts";
import type { CardStatus } from "./parts.ts";

// What a card says of a provider's screening of its burn.

const MOST_SHOWN = 3;

export const findingPhrase = (warning: CdmAssessment): string =>
  `${otherPhrase(warning)} at ${formatUtc(warning.tca)}: ${warning.level}, ${riskPhrase(warning.risk, warning)}`;

export function submissionPhrase(submission: CandidateSubmission): string {
  if (submission.status === "accepted") return "The provider has accepted the trajectory for screening";
  if (submission.status === "by_hand") return "Send the provider the OEM or OCM in the thread";
  const what = {
    not_built: "There is no trajectory to send the provider",
    not_sent: "The trajectory could not be sent to the provider",
    rejected: "The provider rejected the trajectory",
    unknown: "It is not known whether the provider has the trajectory",
  }[submission.status];
  return `${what}: ${defuseText(submission.reason, 300)}`;
}

function listFindingRemarks(screening: ProviderScreening): string[] {
  const findings = listFindings(screening);
  const shown = findings
    .slice(0, MOST_SHOWN)
    .map((one) => `${LEVEL_ICON[one.level]} With this burn, the provider finds ${findingPhrase(one)}`);
  const more = findings.length - shown.length;
  return more > 0 ? [...shown, `And ${more} more, none worse`] : shown;
}

/** When the screening should be back or, until the provider has the trajectory, when that must be sent. */
function describeTiming(
  { vehicle, now }: IncidentContext,
  { submission }: ProviderScreening,
  { decideBy }: Plan,
): string {
  const turnaround = (vehicle?.providerScreening?.turnaroundMin ?? 0) * MINUTE;
  const isRunning = submission?.status === "accepted";
  const backAt = (isRunning ? submission.at : now) + turnaround;
  if (backAt >= decideBy) return "⚠ The screening may not be back before the deadline";
  return isRunning
    ? `The screening should be back by ${formatUtc(backAt, now)}`
    : `The provider needs the trajectory by ${formatUtc(decideBy - turnaround, now)}`;
}

const listWaitingRemarks = ({ submission }: ProviderScreening, timing: string): string[] => [
  `⏳ ${submission ? submissionPhrase(submission) : "The trajectory is being prepared"}.`,
  `${timing}.`,
  "A clear screening returns no CDM, so check with the provider and record it here.",
];

/** Adds what a provider found to a card's status. While the go waits, Approve gives way to the two ways to end the wait. */
export function addProviderScreening(context: IncidentContext, status: CardStatus): CardStatus {
  const { incident, now } = context;
  const offer = openOffer(incident);
  const proposal = liveSequence(incident)?.proposal ?? offer?.proposal;
  const screening = proposal && screeningOf(context, proposal);
  if (!proposal?.plan || !screening) return status;
  const findings = listFindingRemarks(screening);
  const reason = findRequiredScreening(context) && whyGoWaits(context, proposal);
  if (!offer || !reason) {
    const released = {
      clear: "The provider's screening is recorded as clear.",
      waived: "⚠ The provider's screening is waived.",
    };
    const word = screening.released ? [released[screening.released.as]] : [];
    return { ...status, remarks: [...findings, ...word, ...(status.remarks ?? [])] };
  }

  const danger = findDanger(screening);
  const timing = describeTiming(context, screening, proposal.plan);
  const about = { incidentId: incident.id, offer: offer.number };
  const confirm = {
    title: "Did it come back clear?",
    text: "Say so only if the provider has finished screening this exact burn. The burn still needs a go.",
    yes: "It is clear",
  };
  const others = listButtons(status.buttons).filter(({ action_id }) => action_id !== "approve");
  return {
    ...status,
    headline: danger ? `the burn's screening is ${danger.level}` : "the burn waits for its screening",
    push: `decide on a burn by ${formatUtc(proposal.plan.decideBy, now)}. ${danger ? capitalise(reason) : timing}`,
    remarks: [
      ...findings,
      ...(danger ? ["Choose another burn, or waive the screening."] : listWaitingRemarks(screening, timing)),
      ...(status.remarks ?? []),
    ],
    buttons: buttonRow(
      !danger && button("screening_clear", "It came back clear", about, { confirm }),
      button("waive_screening", "Waive screening", about),
      ...others,
    ),
    footnote: "This vehicle requires a provider's screening, or an approver's waiver, before a go.",
  };
}
