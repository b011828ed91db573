import type { App, BlockButtonAction } from "@slack/bolt";
import { isListed } from "../../policy/fleet/fleet.ts";
import { loadRecord } from "../archive.ts";
import type { Services } from "../ports/services.ts";
import { readTarget } from "../views/card/buttons.ts";
import { EXPORT_FORMAT_NAMES, EXPORT_FORMATS, type IncidentRecord } from "../views/record/export.ts";
import { messageOf } from "../views/text.ts";
import type { Posted, Poster } from "./posting/poster.ts";
import { replyPrivately } from "./private-replies.ts";

export type ExportServices = Pick<Services, "fleet" | "logs" | "rules" | "posts" | "pictures" | "fleets">;

/** What was cut from a model's text must not reach Slack, so it is left out of exported files too. */
function forSlack(record: IncidentRecord): IncidentRecord {
  const censor = (_: string, value: { status?: string; flaws?: unknown } | null) => {
    if (value?.status === "unavailable") return { ...value, detail: undefined };
    return value?.flaws ? { ...value, flaws: [], ...(value.status === "withheld" && { text: "" }) } : value;
  };
  return JSON.parse(JSON.stringify(record, censor));
}

/** An export decides nothing, so anybody in the fleet may ask for one. */
export const NOT_LISTED = messageOf(["Only the people listed in the fleet can export an incident."]);

/** An incident that has no card, such as a green approach, gets a message to hold its files. */
async function findThread({ posts }: ExportServices, poster: Poster, incidentId: string): Promise<Posted> {
  const { channel, ts } = (await posts.get(incidentId)) ?? {};
  if (channel && ts) return { channel, ts };
  const holder = messageOf([
    "🗂️ The record of ",
    { bold: incidentId },
    ", which has no card, is in this thread.",
  ]);
  return poster.show(`export/${incidentId}`, holder, { edit: false });
}

/** Puts an incident's record in its thread, unless it is there and up to date. Undefined if there is no such incident. */
export async function shareExport(
  services: ExportServices,
  poster: Poster,
  incidentId: string,
): Promise<{ thread: Posted; wasThere: boolean } | undefined> {
  const record = await loadRecord(services, incidentId);
  if (!record) return undefined;
  const thread = await findThread(services, poster, incidentId);
  const key = `${incidentId}/record-${record.events.at(-1)?.version}`;
  const wasThere = (await services.posts.get(key))?.ts === thread.ts;
  await poster.share(key, thread, async () =>
    EXPORT_FORMAT_NAMES.map((ending) => ({
      ending,
      title: `${incidentId}.${ending}`,
      contents: EXPORT_FORMATS[ending].write(forSlack(record)),
    })),
  );
  return { thread, wasThere };
}

/** The Export button of an incident's summary. */
export function listenToExports(app: App, services: ExportServices, poster: Poster): void {
  app.action<BlockButtonAction>("export", async ({ ack, action, body, client }) => {
    await ack();
    const asker = {
      user: body.user.id,
      channel: body.channel?.id ?? services.fleet.channel,
      threadTs: body.container.thread_ts,
    };
    if (!isListed(services.fleet, asker.user)) return replyPrivately(client, asker, NOT_LISTED);
    const shared = await shareExport(services, poster, readTarget(action.value).incidentId);
    if (shared?.wasThere)
      await replyPrivately(client, asker, messageOf(["The export is already in this thread."]));
  });
}
