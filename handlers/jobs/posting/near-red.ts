import { isNearRed } from "../../../policy/conjunction/watch-list.ts";
import type { Poster } from "../../slack/posting/poster.ts";
import { type DecisionServices, loadIncidentContext, submitToIncident } from "../../submit.ts";
import { nearRedMessage } from "../../views/watch-list.ts";
import { claimSparePost, postQuietly, type QuietServices } from "./quiet-channel.ts";

/** A yellow that is near red as its decision nears gets a card if the day has a post to spare, and else a line in a thread. */
export async function raiseIfNearRed(
  services: DecisionServices & QuietServices,
  incidentId: string,
  poster: Poster,
): Promise<undefined> {
  const context = await loadIncidentContext(services, incidentId);
  if (!context || !isNearRed(context)) return;
  if ((await claimSparePost(services, incidentId)) === incidentId) {
    await submitToIncident(services, { type: "requestCard", incidentId });
    return;
  }
  const message = nearRedMessage(context.incident, context.now);
  await postQuietly(services, poster, { key: `near-red/${incidentId}`, message, prefers: "thread" });
}
