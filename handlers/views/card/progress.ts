import { faultOf } from "../../../policy/anomaly/fault.ts";
import { burnsOf } from "../../../policy/authority/proposal.ts";
import { approachOf, governingAssessment } from "../../../policy/conjunction/approach.ts";
import { restOf } from "../../../policy/conjunction/under-way.ts";
import { formatUtc } from "../../../policy/figures.ts";
import { DRAG } from "../../../policy/fleet/actions.ts";
import type { IncidentContext } from "../../../policy/incident/context.ts";
import {
  abortBy,
  activeCommands,
  canStop,
  currentStep,
  openVisit,
  type Sequence,
} from "../../../policy/procedure/sequence.ts";
import { findRunbook } from "../../../policy/runbooks/runbook.ts";
import { actionPhrase, headlinePhrase, manoeuvreNoun } from "../phrases.ts";
import { people, type TextPart } from "../text.ts";
import { button, buttonRow } from "./buttons.ts";
import type { CardStatus } from "./parts.ts";
import { answerButtons, pathLines, questionNeed, STEPS_SHOWN } from "./procedure.ts";
import { nextSendAt, stepButtons, stepLine, stepName, stepNeed } from "./step.ts";

// The card of an action that has been authorised.

const authority = ({ approvedBy }: Sequence): TextPart[] =>
  approvedBy.length > 0 ? ["Approved by ", ...people(approvedBy)] : ["Authorised by standing authority"];

/** A lapse is recorded with the rules that it broke, which the thread shows. */
const withoutRuleIds = (reason: string): string => reason.replace(/ \([RSA]\d\)/g, "");

export function describeProgress(context: IncidentContext, sequence: Sequence): CardStatus {
  const { incident, now } = context;
  const { proposal, stopped } = sequence;
  const active = activeCommands(sequence);
  const lines = stopped
    ? active.slice(0, STEPS_SHOWN).flatMap((one) => ["\n", ...stepLine(one, sequence, now)])
    : pathLines(sequence, now);
  const buttons = [
    ...active.flatMap((command) => stepButtons(incident.id, command, sequence)).slice(0, STEPS_SHOWN),
    ...answerButtons(incident),
  ];
  if (stopped) {
    return {
      icon: "⚠️",
      headline: "stopped, but still armed",
      lead: [{ bold: "Still armed" }, " until this is confirmed:", ...lines],
      reason: `Reason: ${stopped.cause === "lapsed" ? withoutRuleIds(stopped.reason) : stopped.reason}`,
      buttons,
    };
  }
  const alone = sequence.approvedBy.length === 0;
  const whyAlone = alone
    ? incident.offer?.verdict.checks.find(({ rule }) => rule === "A4")?.reason
    : undefined;
  const lastAbort = abortBy(sequence);
  const confirm = {
    title: "Abort?",
    text: "Nothing more is sent. What was sent is undone, if it has an undo.",
    yes: "Abort",
  };
  const cleared = governingAssessment(incident)?.notable === false && canStop(sequence);
  const need =
    questionNeed(sequence) ??
    active.map((command) => stepNeed(command, sequence)).find(Boolean) ??
    (restOf(incident)?.fallsShort
      ? `the ${proposal.action === DRAG ? "rest of the spell falls" : "remaining burns fall"} short`
      : undefined);
  const visit = openVisit(sequence);
  const step = findRunbook(context.vehicle, proposal.action) && currentStep(sequence);
  const standing = alone
    ? "is going ahead on standing authority"
    : step
      ? `is at “${stepName(step)}”`
      : "is approved";
  const next = nextSendAt(sequence, now);
  const from = next && next > now ? ` from ${formatUtc(next, now)}` : "";
  return {
    icon: need ? "🟠" : "🚀",
    headline: need ?? `${headlinePhrase(proposal)} ${standing}`,
    push:
      alone && !need
        ? `nobody can answer in time, so ${actionPhrase(proposal)} is going ahead${from}${canStop(sequence) ? ". You can abort it" : ""}`
        : undefined,
    decideBy: visit?.asked ? visit.until : undefined,
    lead: [
      visit?.asked ? "\n" : "",
      ...authority(sequence),
      ` at ${formatUtc(sequence.authorisedAt, now)}.`,
      ...lines,
    ],
    remarks: [
      ...(need && !burnsOf(proposal) && !step ? [`Authorised: ${actionPhrase(proposal)}.`] : []),
      ...(cleared ? ["The risk has cleared. The burn still goes ahead unless you abort it."] : []),
      ...(lastAbort && canStop(sequence) ? [`It can be aborted until ${formatUtc(lastAbort, now)}.`] : []),
      ...(sequence.pastAbort ? ["It is too late to abort."] : []),
    ],
    ifNoAnswer: visit?.asked
      ? "If nobody answers, it stops, and what was sent is undone where it can be."
      : undefined,
    buttons: [
      ...buttons,
      ...buttonRow(
        canStop(sequence) &&
          button("abort", "Abort", { incidentId: incident.id }, { style: "danger", confirm }),
      ),
    ],
    footnote: whyAlone && `It acts alone because ${whyAlone}. Every check passed.`,
  };
}

export function describeCompletion(
  { incident, fleet, now }: IncidentContext,
  sequence: Sequence,
): CardStatus {
  const warning = governingAssessment(incident);
  const measured = approachOf(incident)?.predatesBurn === false;
  const pc = measured ? warning?.risk.pc : approachOf(incident)?.flown?.predicted?.pc;
  const lead = [...authority(sequence), ` at ${formatUtc(sequence.authorisedAt, now)}.`];
  if (sequence.proposal.burns) return { icon: "✅", headline: "planned burn flown", lead };
  if (!approachOf(incident)) {
    const hasFailure = sequence.commands.some(({ status }) => status === "failed");
    return {
      icon: hasFailure ? "⚠️" : "✅",
      headline: `${actionPhrase(sequence.proposal)} is done${hasFailure ? ", and a step did not work" : ""}`,
      lead: faultOf(incident)?.runbook ? [...lead, ...pathLines(sequence, now)] : lead,
    };
  }
  const flown = `${manoeuvreNoun(sequence.proposal.option?.burns)} flown`;
  if (pc === undefined) return { icon: "🚀", headline: `${flown}; checking the miss distance`, lead };
  const red = pc >= fleet.risk.red;
  return {
    icon: red ? "🔴" : measured && warning?.level === "unknown" ? "❓" : "✅",
    headline: red
      ? `${flown}, but Pc is still red`
      : `${flown}, miss distance checked (${measured ? "measured" : "predicted"})`,
    lead,
    remarks:
      red && !measured && incident.closedAt === undefined
        ? ["⚠ Ask for new tracking. Only that can confirm the prediction."]
        : [],
  };
}
