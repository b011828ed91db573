import type { App } from "@slack/bolt";
import type { WebClient } from "@slack/web-api";
import { CdmError, claimsToBeCdm, MAX_CDM_BYTES } from "../../physics/formats/cdm/cdm.ts";
import { SECOND } from "../../physics/time.ts";
import { formatUtcSeconds } from "../../policy/figures.ts";
import { isApprover, isListed } from "../../policy/fleet/fleet.ts";
import { claimsToBeBurns } from "../../policy/planned-burn/read-requests.ts";
import type { Services } from "../ports/services.ts";
import { receiveCdms } from "../receive-cdms.ts";
import { type DecisionServices, requestCards } from "../submit.ts";
import { LEVEL_ICON, otherPhrase, riskPhrase } from "../views/phrases.ts";
import { firstFew, messageOf } from "../views/text.ts";
import { takeSharedBurns } from "./planned-burns.ts";
import type { Poster } from "./posting/poster.ts";
import { replyPrivately } from "./private-replies.ts";

type Needs = DecisionServices &
  Pick<Services, "feeds" | "ephemerides" | "physics" | "receipts" | "log" | "cdms">;

interface Upload {
  id: string;
  name?: string | null;
  size?: number;
  url_private_download?: string;
  file_access?: string;
}

const CDM_NAME = /\.(cdm|kvn)$/i;
const OPM_NAME = /\.opm$/i;
const MAY_BE_READ = /\.(cdm|opm|kvn|txt|xml|json|jsonl|ndjson|csv|tsv)$/i;
const MAX_LINES = 10;
const NOT_OPENED =
  "❓ Slack would not let Gonogo open a file shared here. If it is a CDM, its risk is unknown: share it again.";

/** The bot token goes only to Slack: to its file host, or to the address that stands in for it. */
function isSlacks(url: string, client: WebClient): boolean {
  const { origin } = new URL(url);
  return origin === "https://files.slack.com" || origin === new URL(client.slackApiUrl).origin;
}

async function download(client: WebClient, { size = 0, url_private_download: url }: Upload): Promise<string> {
  if (size > MAX_CDM_BYTES) throw new CdmError(`larger than the limit of ${MAX_CDM_BYTES / 1e6} MB`);
  if (!url || !isSlacks(url, client)) throw new CdmError("not stored in Slack; attach the file itself");
  const headers = { authorization: `Bearer ${client.token}` };
  const response = await fetch(url, { headers, signal: AbortSignal.timeout(20 * SECOND) });
  if (!response.ok) throw new Error(`Slack answered ${response.status}`);
  // Without the files:read scope, Slack answers 200 with its sign-in page.
  if (response.headers.get("content-type")?.startsWith("text/html"))
    throw new CdmError("the app lacks the files:read scope");
  return response.text();
}

/** In a Slack Connect channel, the event gives only a file's id. Undefined if Slack will not give the rest. */
async function describeUpload(
  { log }: Pick<Services, "log">,
  client: WebClient,
  file: Upload,
): Promise<Upload | undefined> {
  if (file.name && file.file_access !== "check_file_info") return file;
  try {
    const described = (await client.files.info({ file: file.id })).file;
    return described?.name ? { ...described, id: file.id } : undefined;
  } catch (error) {
    log.warn({ err: error }, "a shared file could not be looked up");
    return undefined;
  }
}

/** What to say of a shared file. Nothing, if it never claimed to be a CDM or a planned burn. */
async function assessUpload(
  services: Needs,
  client: WebClient,
  file: Upload,
  by: string,
): Promise<string | undefined> {
  try {
    const text = await download(client, file);
    if (OPM_NAME.test(file.name ?? "") || (claimsToBeBurns(text) && !claimsToBeCdm(text)))
      return await takeSharedBurns(services, file.name ?? "the file", text, by);
    if (!CDM_NAME.test(file.name ?? "") && !claimsToBeCdm(text)) return undefined;
    const received = await receiveCdms(services, text, "it was uploaded in Slack");
    await requestCards(services, received);
    const lines = received.map(({ incidentId, warning }) => {
      const risk = `${warning.level}, ${riskPhrase(warning.risk, warning)}`;
      const approach = `${otherPhrase(warning)} at ${formatUtcSeconds(warning.tca)}`;
      return `${LEVEL_ICON[warning.level]} ${warning.messageId}: ${approach}; ${risk}. Filed under ${incidentId}.`;
    });
    return firstFew(lines, MAX_LINES).join("\n");
  } catch (error) {
    if (!(error instanceof CdmError))
      services.log.error({ err: error }, "a shared file could not be taken in");
    const cause = error instanceof CdmError ? error.message : "it could not be fetched; share it again";
    if (OPM_NAME.test(file.name ?? "")) return `No planned burn was taken from ${file.name}: ${cause}`;
    return `❓ ${file.name} was not assessed, so its risk is unknown: ${cause}`;
  }
}

/** A CDM or a planned burn that an approver shares in the channel is answered in its thread. */
export function listenToUploads(app: App, services: Needs, poster: Poster): void {
  app.event("message", async ({ event, client }) => {
    if (event.subtype !== "file_share" || event.channel !== services.fleet.channel) return;
    const shared = await Promise.all(
      (event.files ?? []).map((file) => describeUpload(services, client, file)),
    );
    const files = shared
      .filter((file) => file !== undefined)
      .filter(({ name }) => MAY_BE_READ.test(name ?? ""));
    if (!isApprover(services.fleet, event.user)) {
      const refusal = messageOf([
        "Only a CDM shared by an approver is assessed, and likewise a planned burn.",
      ]);
      // The bot attaches an OPM of its own to each avoidance burn.
      const isPerson = isListed(services.fleet, event.user);
      const asker = { user: event.user, channel: event.channel };
      return files.some(({ name }) => CDM_NAME.test(name ?? "") || (isPerson && OPM_NAME.test(name ?? "")))
        ? replyPrivately(client, asker, refusal)
        : undefined;
    }
    const thread = { channel: event.channel, ts: event.thread_ts ?? event.ts };
    if (shared.includes(undefined)) await poster.reply(`upload/${event.ts}`, thread, messageOf([NOT_OPENED]));
    for (const file of files) {
      const said = await assessUpload(services, client, file, event.user);
      if (said) await poster.reply(`upload/${file.id}`, thread, messageOf([said]));
    }
  });
}
