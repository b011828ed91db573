import type { App, BlockButtonAction } from "@slack/bolt";
import { isListed } from "../../policy/fleet/fleet.ts";
import { loadRecord } from "../archive.ts";
import type { Services } from "../ports/services.ts";
import { readTarget } from "../views/card/buttons.ts";
import { EXPORT_FORMAT_NAMES, EXPORT_FORMATS, type IncidentRecord } from "../views/record/export.ts";
import { messageOf } from "../views/text.ts";
import type { Poster } from "./posting/poster.ts";
import { replyPrivately } from "./private-replies.ts";

type Needs = Pick<Services, "fleet" | "logs" | "rules" | "posts" | "pictures" | "fleets">;

/** What was cut from a model's text must not reach Slack, so it is left out of exported files too. */
function forSlack(record: IncidentRecord): IncidentRecord {
  const censor = (_: string, value: { status?: string; flaws?: unknown } | null) => {
    if (value?.status === "unavailable") return { ...value, detail: undefined };
    return value?.flaws ? { ...value, flaws: [], ...(value.status === "withheld" && { text: "" }) } : value;
  };
  return JSON.parse(JSON.stringify(record, censor));
}

/** The summary's Export button puts the record in the thread. It decides nothing, so anybody in the fleet may press it. */
export function listenToExports(app: App, services: Needs, poster: Poster): void {
  app.action<BlockButtonAction>("export", async ({ ack, action, body, client }) => {
    await ack();
    const { incidentId } = readTarget(action.value);
    const [record, card] = [await loadRecord(services, incidentId), await services.posts.get(incidentId)];
    if (!record || !card?.ts) return;
    const asker = { user: body.user.id, channel: card.channel, threadTs: card.ts };
    if (!isListed(services.fleet, asker.user)) {
      return replyPrivately(
        client,
        asker,
        messageOf(["Only the people listed in the fleet can export an incident."]),
      );
    }
    const key = `${incidentId}/record-${record.events.at(-1)?.version}`;
    if ((await services.posts.get(key))?.ts)
      return replyPrivately(client, asker, messageOf(["The export is already in this thread."]));
    await poster.share(key, { channel: card.channel, ts: card.ts }, async () =>
      EXPORT_FORMAT_NAMES.map((ending) => ({
        ending,
        title: `${incidentId}.${ending}`,
        contents: EXPORT_FORMATS[ending].write(forSlack(record)),
      })),
    );
  });
}
