import { manoeuvreSpan } from "../../physics/avoidance/burn.ts";
import { citeCheck, refusingChecks } from "../authority/judge.ts";
import type { Proposal } from "../authority/proposal.ts";
import { formatUtc } from "../figures.ts";
import { type IncidentContext, type InputResult, refuse } from "../incident/context.ts";
import type { NewEvent } from "../incident/events.ts";
import { liveSequence } from "../incident/incident.ts";
import type { InputOf } from "../incident/inputs.ts";
import { judgeInContext, makeOffer } from "../incident/offers.ts";
import { governingAssessment } from "./approach.ts";

// An engineer's own avoidance burn. It is verified with every plan, and is then one more option.

export function enterOwnBurn(
  { incident, now }: IncidentContext<"conjunction">,
  { by, burns }: InputOf<"enterOwnBurn">,
): InputResult {
  const tca = governingAssessment(incident)?.tca ?? 0;
  const { from, to } = manoeuvreSpan(burns);
  if (incident.closedAt !== undefined || tca <= now)
    return refuse("too_late", "Closest approach has passed.");
  if (liveSequence(incident))
    return refuse("not_allowed", "An action is authorised or still armed. Abort it first.");
  if (!incident.announced) return refuse("not_allowed", "This approach has no card, since it needs no burn.");
  if (from <= now || tca <= to)
    return refuse(
      "not_allowed",
      `The thrust must fall between now and closest approach, ${formatUtc(tca, now)}.`,
    );
  return [{ type: "OwnBurnEntered", by, burns }];
}

/** The verdict on a burn that has just been entered. One that passes the rules and reaches the target goes on the card. */
export function answerOwnBurn(
  context: IncidentContext<"conjunction">,
  proposal: Proposal | undefined,
): { verdict: NewEvent[]; offer?: NewEvent } {
  const { ownBurn } = context.incident.approach;
  if (!ownBurn || ownBurn.isAnswered) return { verdict: [] };
  const refusal = proposal
    ? [...new Set(refusingChecks(judgeInContext(context, proposal).checks).map(citeCheck))].join("; ") ||
      undefined
    : "it could not be verified";
  const isOffered = proposal && !refusal && proposal.option?.reachesTarget;
  return {
    verdict: [
      { type: "OwnBurnVerified", outcome: proposal?.option?.outcome, refusal, isOffered: !!isOffered },
    ],
    offer: isOffered ? makeOffer(context, proposal, ownBurn.by) : undefined,
  };
}
