import type { App } from "@slack/bolt";
import type { MessageEvent } from "@slack/types";
import { isUrgent } from "../../jobs/due.ts";
import { job } from "../../jobs/job.ts";
import type { Services } from "../../ports/services.ts";

type Needs = Pick<Services, "now" | "enqueue" | "logs" | "posts">;

/** The `ts` of the message that an event says was deleted. One with replies is changed into a placeholder instead. */
function findDeleted(event: MessageEvent): string | undefined {
  if (event.subtype === "message_deleted") return event.deleted_ts;
  if (event.subtype !== "message_changed") return undefined;
  return String(event.message.subtype) === "tombstone" ? event.message.ts : undefined;
}

/** The card of an open incident is posted again as soon as somebody deletes it. */
export function listenToDeletions(app: App, services: Needs): void {
  app.event("message", async ({ event }) => {
    const ts = findDeleted(event);
    const incidentId = ts && (await services.posts.cardAt(event.channel, ts));
    if (!ts || !incidentId) return;
    await services.posts.forget(incidentId, ts);
    const incident = (await services.logs.find(incidentId))?.incident;
    if (incident && incident.closedAt === undefined)
      await services.enqueue([job("postCard", incidentId, services.now(), isUrgent(incident))]);
  });
}
