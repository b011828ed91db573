import { plannedBurnOf } from "../../../policy/planned-burn/planned-burn.ts";
import { manoeuvrePhrase } from "../phrases.ts";
import { by, type ReplyTable, say, silent } from "./reply.ts";

export const PLANNED_BURN_REPLIES = {
  BurnRequested: ({ event: { request, by: user, at }, before }) => {
    const burns = manoeuvrePhrase(request.burns, at);
    if (plannedBurnOf(before)?.request)
      return say("Changed", ...by(user), ` ${request.source}, to ${burns}. It needs a new go.`);
    return user ? say("Entered", ...by(user), ` ${request.source}.`) : undefined;
  },
  BurnChangeOffered: silent,
  BurnScreened: silent,
  ScreeningOutdated: silent,
} satisfies Partial<ReplyTable>;
