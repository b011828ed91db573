import type { App, BlockButtonAction } from "@slack/bolt";
import type { WebClient } from "@slack/web-api";
import { z } from "zod";
import { QUESTIONS } from "../../agent/questions/topics.ts";
import { asksForRunbookDraft } from "../../agent/questions/understand.ts";
import { isListed } from "../../policy/fleet/fleet.ts";
import type { ToolServices } from "../jobs/advice/tool-context.ts";
import type { Services } from "../ports/services.ts";
import { writeFleetReply } from "../questions/fleet-reply.ts";
import { submitToIncident } from "../submit.ts";
import { type Message, messageOf } from "../views/text.ts";
import { QUESTION_BUTTON } from "../views/thread/computed-answers.ts";
import type { Poster } from "./posting/poster.ts";
import { readThread } from "./posting/read-thread.ts";
import { refusalMessage, replyPrivately, unescapeSlackText } from "./private-replies.ts";
import { shareRunbookDraft } from "./runbook-drafts.ts";

type Needs = ToolServices & Pick<Services, "agent" | "posts" | "receipts" | "threads">;

const LONGEST_QUESTION = 1000;
/** Questions about the fleet wait in no queue. Past this many at once, code answers in the model's place. */
const MOST_WITH_THE_MODEL = 2;

/** A question, typed or tapped. */
interface Asking {
  /** The timestamp of its message, or of the tap. */
  id: string;
  user: string;
  channel: string;
  threadTs?: string;
  text: string;
  incidentId?: string;
  isTapped?: boolean;
  isSharedChannel?: boolean;
}

function findObjection({ fleet }: Needs, asking: Asking): string | undefined {
  const { user, channel, text, incidentId, isSharedChannel } = asking;
  if (isSharedChannel && !isListed(fleet, user))
    return "In a shared channel, only the people listed in the fleet can ask.";
  if (!incidentId && channel !== fleet.channel && !isListed(fleet, user))
    return "Outside the fleet's channel, only the people listed in the fleet can ask.";
  return text.length > LONGEST_QUESTION ? `Ask in at most ${LONGEST_QUESTION} characters.` : undefined;
}

const questionTarget = z.object({ incidentId: z.string().optional() });

/**
 * A mention is a question. One in an incident's thread is stored, and the model's queue answers it. Any other is
 * about the fleet, and is answered here.
 */
export function listenToMentions(app: App, services: Needs, poster: Poster): void {
  let withTheModel = 0;

  async function askAboutFleet({
    id,
    channel,
    threadTs,
    text,
    isTapped,
  }: Asking): Promise<Message | undefined> {
    const agent = isTapped || withTheModel >= MOST_WITH_THE_MODEL ? undefined : services.agent;
    if (agent) withTheModel++;
    const reply = await writeFleetReply(services, text, agent).finally(() => agent && withTheModel--);
    // Another channel may hold people who are not meant to see the fleet.
    if (channel !== services.fleet.channel) return reply;
    await poster.reply(`answer/${channel}/${id}`, { channel, ts: threadTs ?? id }, reply);
    return undefined;
  }

  /** Resolves to what only the asker is to see, if anything. */
  async function ask(client: WebClient, asking: Asking): Promise<Message | undefined> {
    const { id, user, channel, threadTs, text, incidentId, isTapped } = asking;
    const objection = findObjection(services, asking);
    if (objection) return messageOf([objection]);
    if (!incidentId) return askAboutFleet(asking);
    if (asksForRunbookDraft(text)) return shareRunbookDraft(services, { client, poster }, incidentId, user);
    if (services.agent && threadTs && !isTapped)
      await services.threads.save(id, await readThread(services, client, { channel, ts: threadTs }));
    const question = { id, asker: user, text, isTapped };
    const refusal = await submitToIncident(services, { type: "recordQuestion", incidentId, question });
    return refusal && refusalMessage(refusal);
  }

  async function askOnce(client: WebClient, asking: Asking): Promise<void> {
    // Slack delivers an event again if its ack is lost. The log catches a repeated question, and this receipt a repeated refusal.
    const receipt = `mention:${asking.channel}:${asking.id}`;
    if (await services.receipts.find(receipt)) return;
    const privately = await ask(client, asking);
    await services.receipts.save(receipt, asking.user);
    if (privately) await replyPrivately(client, asking, privately);
  }

  app.event("app_mention", async ({ event, client, body }) => {
    const { user, channel, ts, thread_ts: threadTs } = event;
    if (!user || event.bot_id) return;
    await askOnce(client, {
      id: ts,
      user,
      channel,
      threadTs,
      text: unescapeSlackText(event.text.replace(/<@\w+(\|[^>]*)?>/g, "")),
      incidentId: threadTs && (await services.posts.cardAt(channel, threadTs)),
      isSharedChannel: body.is_ext_shared_channel,
    });
  });

  for (const [topic, text] of Object.entries(QUESTIONS)) {
    app.action<BlockButtonAction>(QUESTION_BUTTON + topic, async ({ ack, action, body, client }) => {
      await ack();
      await askOnce(client, {
        id: action.action_ts,
        user: body.user.id,
        channel: body.channel?.id ?? services.fleet.channel,
        threadTs: body.container.thread_ts,
        text,
        ...questionTarget.parse(JSON.parse(action.value ?? "{}")),
        isTapped: true,
        // A tap does not say whether its channel is shared, but it does say whose workspace the person is in.
        isSharedChannel: !!body.user.team_id && body.user.team_id !== body.team?.id,
      });
    });
  }
}
