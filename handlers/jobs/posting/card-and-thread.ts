import { type Instant, SECOND } from "../../../physics/time.ts";
import { awaitsPlanning } from "../../../policy/incident/incident.ts";
import type { Services } from "../../ports/services.ts";
import type { Posted, Poster } from "../../slack/posting/poster.ts";
import { loadIncidentContext } from "../../submit.ts";
import { renderCard } from "../../views/card/card.ts";
import { isQuietNotice, noticeMessage } from "../../views/notice.ts";
import { type Message, withoutPaging } from "../../views/text.ts";
import { type Attachment, listAttachments } from "../../views/thread/attachments.ts";
import { renderReplies, replayTransitions, withCardLink } from "../../views/thread/thread.ts";
import { type AdviceServices, consultationJobs } from "../advice/consult.ts";
import { isUrgent } from "../due.ts";
import { job } from "../job.ts";
import { buildFiles } from "./attachments.ts";
import { addToDigestIfBusy } from "./digest.ts";
import { postEvidence } from "./evidence.ts";
import { postQuietly } from "./quiet-channel.ts";

export type PostingServices = AdviceServices &
  Pick<Services, "enqueue" | "posts" | "backlog" | "notices" | "pictures" | "receipts">;

/** When to try again an edit that Slack's rate limit had no room for. */
const EDIT_AFTER = { urgent: 2 * SECOND, routine: 20 * SECOND };

const keyOf = ({ incident, kind, version }: Attachment): string => `${incident.id}/${kind}-${version}`;

/** Takes the buttons off the pages that they no longer answer. False if the rate limit left some for later. */
async function removeOldButtons(
  { receipts }: PostingServices,
  poster: Poster,
  card: Posted,
  replies: { key: string; withoutButtons?: Message }[],
): Promise<boolean> {
  for (const { key, withoutButtons } of replies) {
    const receipt = `buttons-removed:${key}:${card.ts}`;
    if (!withoutButtons || (await receipts.find(receipt))) continue;
    if (!(await poster.editReply(key, withCardLink(withoutButtons, await poster.linkTo(card))))) return false;
    await receipts.save(receipt, "done");
  }
  return true;
}

/** Brings an incident's card up to date, and posts the replies that its thread lacks. */
export async function postCardAndThread(
  services: PostingServices,
  incidentId: string,
  poster: Poster,
): Promise<Instant | undefined> {
  const events = await services.logs.eventsOf(incidentId);
  const context = await loadIncidentContext(services, incidentId);
  if (!context?.incident.announced || (await addToDigestIfBusy(services, context))) return undefined;

  const face = renderCard(context);
  const shown = await poster.show(incidentId, face, { edit: false });
  const transitions = replayTransitions(events);
  const replies = renderReplies(transitions).map((reply) => ({
    ...reply,
    key: `${incidentId}/${reply.version}`,
  }));
  const fileKeys = listAttachments(transitions).map(keyOf);
  const keys = [...replies.map(({ key }) => key), ...fileKeys];
  const unsaid = await services.posts.unposted(keys);
  // Slack takes a reply to a deleted card without complaint, and nobody would see the page.
  const verify = replies.some(({ key, message }) => message.broadcast && unsaid.has(key));
  // New figures beside old options would mislead. The card is updated when the planner answers.
  const current = awaitsPlanning(context.incident)
    ? shown
    : await poster.editIfRoom(incidentId, face, { verify });
  const card = current ?? shown;

  // A card that was posted again gets its thread again.
  const unposted = await services.posts.unposted(keys, card.ts);
  for (const { key, message } of replies.filter(({ key }) => unposted.has(key))) {
    const reply = unsaid.has(key) ? message : withoutPaging(message, services.fleet.people);
    await poster.reply(key, card, reply.broadcast ? withCardLink(reply, await poster.linkTo(card)) : reply);
  }

  await services.enqueue(consultationJobs(services, context));

  const urgent = isUrgent(context.incident);
  if (fileKeys.some((key) => unposted.has(key)))
    await services.enqueue([job("postAttachments", incidentId, services.now(), urgent)]);
  const isTidy = await removeOldButtons(services, poster, card, replies);
  return current && isTidy ? undefined : services.now() + EDIT_AFTER[urgent ? "urgent" : "routine"];
}

/** Shares the files that a thread lacks. They have a queue of their own, so that an upload never delays a message. */
export async function postAttachments(
  services: PostingServices,
  incidentId: string,
  poster: Poster,
): Promise<undefined> {
  const events = await services.logs.eventsOf(incidentId);
  const context = await loadIncidentContext(services, incidentId);
  const { channel, ts } = (await services.posts.get(incidentId)) ?? {};
  if (!context || !channel || !ts) return;
  const attachments = listAttachments(replayTransitions(events));
  const unposted = await services.posts.unposted(attachments.map(keyOf), ts);
  const latestEvidence = attachments.findLast(({ kind }) => kind === "evidence");
  for (const attachment of attachments.filter((one) => unposted.has(keyOf(one)))) {
    const { kind } = attachment;
    if (kind === "evidence") {
      if (attachment === latestEvidence)
        await postEvidence(services, context, attachment, {
          poster,
          key: keyOf(attachment),
          card: { channel, ts },
        });
      continue;
    }
    const make = () =>
      buildFiles(services, context, { ...attachment, kind }).catch((error: unknown) => {
        services.log.error({ err: error, incidentId, kind }, "a file could not be made");
        return [];
      });
    await poster.share(keyOf(attachment), { channel, ts }, make);
  }
}

export async function postNotice(services: PostingServices, id: string, poster: Poster): Promise<undefined> {
  const found = await services.notices.read(id);
  if (!found) return;
  const [key, message] = [`notice/${id}`, noticeMessage(found, services.fleet, services.now())];
  if (isQuietNotice(found.topic)) await postQuietly(services, poster, { key, message, prefers: "channel" });
  else await poster.show(key, message, { edit: true });
}
