import { plannedBurnOf } from "../../../policy/planned-burn/planned-burn.ts";
import { manoeuvrePhrase, riskPhrase } from "../phrases.ts";
import { by, type ReplyTable, say, silent } from "./reply.ts";

/** The burns that people give: planned ones, and their own for avoidance. */
export const PLANNED_BURN_REPLIES = {
  BurnRequested: ({ event: { request, by: user, at }, before }) => {
    const burns = manoeuvrePhrase(request.burns, at);
    if (plannedBurnOf(before)?.request)
      return say("Changed", ...by(user), ` ${request.source}, to ${burns}. It needs a new go.`);
    return user ? say("Entered", ...by(user), ` ${request.source}.`) : undefined;
  },
  OwnBurnEntered: ({ event }) =>
    say("A burn was entered", ...by(event.by), `: ${manoeuvrePhrase(event.burns, event.at)}.`),
  OwnBurnVerified: ({ event: { outcome, refusal, isOffered } }) => {
    const gives = outcome ? `gives ${riskPhrase(outcome)}, and ` : "";
    if (refusal) return say(`The entered burn ${gives}is refused: ${refusal}.`);
    const standing = isOffered
      ? "is now on the card"
      : "falls short of the target or its margins. It is under Other options";
    return say(`The entered burn ${gives}${standing}.`);
  },
  BurnChangeOffered: silent,
  BurnScreened: silent,
  ScreeningOutdated: silent,
} satisfies Partial<ReplyTable>;
