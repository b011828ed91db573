import { type Instant, SECOND } from "../../physics/time.ts";
import { awaitsPlanning } from "../../policy/incident/incident.ts";
import type { Desk } from "../ports.ts";
import type { Poster } from "../slack/poster.ts";
import { look } from "../submit.ts";
import { cardOf } from "../views/card.ts";
import { type Enclosure, enclosuresOf } from "../views/enclosures.ts";
import { noticeMessage } from "../views/notice.ts";
import { withoutPaging } from "../views/text.ts";
import { repliesOf, turnsOf, withCardLink } from "../views/thread.ts";
import { consultationJobs } from "./consult.ts";
import { grouped } from "./digest.ts";
import { isUrgent } from "./due.ts";
import { filesOf } from "./enclosures.ts";
import { job } from "./job.ts";

/** When to try again an edit that Slack's rate limit had no room for. */
const EDIT_AFTER = { urgent: 2 * SECOND, routine: 20 * SECOND };

const keyOf = ({ incident, kind, version }: Enclosure): string => `${incident.id}/${kind}-${version}`;

/** Brings an incident's card up to date, and posts the replies that its thread lacks. */
export async function draw(desk: Desk, incidentId: string, poster: Poster): Promise<Instant | undefined> {
  const events = await desk.logs.eventsOf(incidentId);
  const scene = await look(desk, incidentId);
  if (!scene?.incident.announced || (await grouped(desk, scene))) return undefined;

  const face = cardOf(scene);
  const shown = await poster.show(incidentId, face, { edit: false });
  const turns = turnsOf(events);
  const replies = repliesOf(turns).map(({ version, message }) => ({
    key: `${incidentId}/${version}`,
    message,
  }));
  const fileKeys = enclosuresOf(turns).map(keyOf);
  const keys = [...replies.map(({ key }) => key), ...fileKeys];
  const unsaid = await desk.posts.unposted(keys);
  // Slack takes a reply to a deleted card without complaint, and nobody would see the page.
  const verify = replies.some(({ key, message }) => message.broadcast && unsaid.has(key));
  // New figures beside old options would mislead. The planner's answer brings another drawing.
  const current = awaitsPlanning(scene.incident)
    ? shown
    : await poster.editIfRoom(incidentId, face, { verify });
  const card = current ?? shown;

  // A card that was posted again gets its thread again.
  const unposted = await desk.posts.unposted(keys, card.ts);
  for (const { key, message } of replies.filter(({ key }) => unposted.has(key))) {
    const reply = unsaid.has(key) ? message : withoutPaging(message, desk.fleet.people);
    await poster.reply(key, card, reply.broadcast ? withCardLink(reply, await poster.linkTo(card)) : reply);
  }

  await desk.enqueue(consultationJobs(desk, scene));

  const urgent = isUrgent(scene.incident);
  if (fileKeys.some((key) => unposted.has(key)))
    await desk.enqueue([job("enclose", incidentId, desk.now(), urgent)]);
  return current ? undefined : desk.now() + EDIT_AFTER[urgent ? "urgent" : "routine"];
}

/** Shares the files that a thread lacks. They have a queue of their own, so that none holds up a word. */
export async function enclose(desk: Desk, incidentId: string, poster: Poster): Promise<undefined> {
  const events = await desk.logs.eventsOf(incidentId);
  const scene = await look(desk, incidentId);
  const { channel, ts } = (await desk.posts.get(incidentId)) ?? {};
  if (!scene || !channel || !ts) return;
  for (const enclosure of enclosuresOf(turnsOf(events))) {
    const make = () =>
      filesOf(desk, scene, enclosure).catch((error: unknown) => {
        desk.log.error({ err: error, incidentId, kind: enclosure.kind }, "a file could not be made");
        return [];
      });
    await poster.share(keyOf(enclosure), { channel, ts }, make);
  }
}

export async function notice(desk: Desk, id: string, poster: Poster): Promise<undefined> {
  const found = await desk.notices.read(id);
  if (found) await poster.show(`notice/${id}`, noticeMessage(found, desk.fleet, desk.now()), { edit: true });
}
