import { governing, openOffer } from "../../policy/incident/incident.ts";
import type { Scene } from "../../policy/incident/scene.ts";
import type { Desk } from "../ports.ts";
import type { Poster } from "../slack/poster.ts";
import { digestMessage, entryOf } from "../views/digest.ts";
import { isUrgent } from "./due.ts";
import { job } from "./job.ts";

// Slack takes one post a second. When far more is due, what can wait is listed, many incidents to a message.

const askedFor = (incidentId: string): string => `card:${incidentId}`;

/** Lists an incident in a digest instead of giving it a card, if that is called for. Its next event asks again. */
export async function grouped({ backlog, posts, messages }: Desk, scene: Scene): Promise<boolean> {
  const { incident, now } = scene;
  const mustBeSeen =
    isUrgent(incident) || openOffer(incident)?.proposal.plan || governing(incident)?.level === "unknown";
  if (!backlog || mustBeSeen || !(await backlog.isLong(now))) return false;
  if ((await posts.get(incident.id)) || (await messages.find(askedFor(incident.id)))) return false;
  await backlog.list(entryOf(scene), now);
  return true;
}

export async function digest(desk: Desk, id: string, poster: Poster): Promise<undefined> {
  const entries = (await desk.backlog?.digest(id)) ?? [];
  if (entries.length > 0) await poster.show(`digest/${id}`, digestMessage(id, entries), { edit: true });
}

/** Gives each incident of a digest its card, however long the backlog. Resolves to how many there are. */
export async function ungroup(desk: Desk, id: string): Promise<number> {
  const incidentIds = ((await desk.backlog?.digest(id)) ?? []).map(({ incidentId }) => incidentId);
  for (const incidentId of incidentIds) await desk.messages.keep(askedFor(incidentId), id);
  await desk.enqueue(incidentIds.map((incidentId) => job("draw", incidentId, desk.now())));
  return incidentIds.length;
}
