import { faultOf, isOnlyRequested } from "../../../policy/anomaly/fault.ts";
import { approachOf, governingAssessment } from "../../../policy/conjunction/approach.ts";
import { formatUtc } from "../../../policy/figures.ts";
import { preparationOf } from "../../../policy/fleet/burn-preparation.ts";
import type { IncidentContext } from "../../../policy/incident/context.ts";
import { openOffer } from "../../../policy/incident/incident.ts";
import { judgeInContext } from "../../../policy/incident/offers.ts";
import { plannedBurnOf } from "../../../policy/planned-burn/planned-burn.ts";
import { actionPhrase, KIND_NAME, manoeuvrePhrase, otherPhrase, riskPhrase } from "../phrases.ts";
import { capitalise } from "../text.ts";

// What code says in place of a model.

function whatHappened({ incident, now }: IncidentContext): string {
  const warning = governingAssessment(incident);
  if (warning)
    return `${otherPhrase(warning)} at ${formatUtc(warning.tca, now)}: ${riskPhrase(warning.risk, warning)}.`;
  const request = plannedBurnOf(incident)?.request;
  if (request) return `A planned burn came ${request.source}: ${manoeuvrePhrase(request.burns, now)}.`;
  const fault = faultOf(incident);
  if (fault && isOnlyRequested(fault)) return "A person asked for this runbook.";
  return `${capitalise(fault?.finding?.title ?? "an alert came in that no detector confirms")}.`;
}

function optionLines(context: IncidentContext): string[] {
  const { incident, now } = context;
  const offer = openOffer(incident);
  const all =
    incident.closedAt === undefined
      ? (approachOf(incident)?.planning?.proposals ?? (offer ? [offer.proposal] : []))
      : [];
  return all.flatMap((proposal) => {
    const { option, plan } = proposal;
    if (!plan || now >= plan.decideBy || judgeInContext(context, proposal).tier === "refused") return [];
    const what = option
      ? `${KIND_NAME[option.kind]}: ${manoeuvrePhrase(option.burns, now)}`
      : capitalise(actionPhrase(proposal));
    return [`• ${what}; decide by ${formatUtc(plan.decideBy, now)}`];
  });
}

/** What happened, why this vehicle differs, the options, and what happens if nobody answers. */
export function computedBrief(context: IncidentContext): string {
  const { incident, vehicle } = context;
  const records = faultOf(incident)?.finding?.records ?? [];
  const differs = approachOf(incident)
    ? vehicle && preparationOf(vehicle)?.remark
    : records.length > 0 && `It traces to ${records.join(", ")}`;
  const options = optionLines(context);
  return [
    `${whatHappened(context)}${differs ? ` ${differs}.` : ""}`,
    ...(options.length > 0 ? options : ["Gonogo has no action to offer."]),
    "If nobody answers, nothing is sent.",
  ].join("\n");
}
