import { governingAssessment } from "../../../policy/conjunction/approach.ts";
import type { IncidentContext } from "../../../policy/incident/context.ts";
import { openOffer } from "../../../policy/incident/incident.ts";
import type { Services } from "../../ports/services.ts";
import type { Poster } from "../../slack/posting/poster.ts";
import { digestMessage, entryOf } from "../../views/digest.ts";
import { isUrgent } from "../due.ts";
import { job } from "../job.ts";

// Slack takes one post a second. When far more is due, what can wait is listed, many incidents to a message.

type Needs = Pick<Services, "now" | "enqueue" | "posts" | "backlog" | "receipts">;

const cardRequestKey = (incidentId: string): string => `card:${incidentId}`;

/** Lists an incident in a digest instead of giving it a card, if that is called for. Its next event asks again. */
export async function addToDigestIfBusy(
  { backlog, posts, receipts }: Needs,
  context: IncidentContext,
): Promise<boolean> {
  const { incident, now } = context;
  const mustBeSeen =
    isUrgent(incident) ||
    openOffer(incident)?.proposal.plan ||
    governingAssessment(incident)?.level === "unknown";
  if (!backlog || mustBeSeen || !(await backlog.isLong(now))) return false;
  if ((await posts.get(incident.id)) || (await receipts.find(cardRequestKey(incident.id)))) return false;
  await backlog.list(entryOf(context), now);
  return true;
}

export async function postDigest(services: Needs, id: string, poster: Poster): Promise<undefined> {
  const entries = (await services.backlog?.digest(id)) ?? [];
  if (entries.length > 0) await poster.show(`digest/${id}`, digestMessage(id, entries), { edit: true });
}

/** Gives each incident of a digest its card, however long the backlog. Resolves to how many there are. */
export async function postCardsOfDigest(services: Needs, id: string): Promise<number> {
  const incidentIds = ((await services.backlog?.digest(id)) ?? []).map(({ incidentId }) => incidentId);
  for (const incidentId of incidentIds) await services.receipts.save(cardRequestKey(incidentId), id);
  await services.enqueue(incidentIds.map((incidentId) => job("postCard", incidentId, services.now())));
  return incidentIds.length;
}
