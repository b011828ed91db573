import { WebAPIPlatformError } from "@slack/web-api";
import { type Instant, SECOND } from "../../physics/time.ts";
import type { InputOf } from "../../policy/incident/inputs.ts";
import { onCallNow } from "../../policy/rota/cover.ts";
import type { Pager, PagerAlert } from "../ports/pager.ts";
import type { Services } from "../ports/services.ts";
import type { Poster } from "../slack/posting/poster.ts";
import { type DecisionServices, loadIncidentContext, submitToIncident } from "../submit.ts";
import { noticeMessage, PAGER_REFUSED, wakesForNotice } from "../views/notice.ts";
import { type Page, pageKey, pagesOf, TITLE_LENGTH, toPagerAlert, withoutMarkup } from "../views/pages.ts";
import { defuseText } from "../views/text.ts";
import { renderReplies, replayTransitions } from "../views/thread/thread.ts";
import { postCardAndThread } from "./posting/card-and-thread.ts";

type Needs = DecisionServices &
  Pick<
    Services,
    | "feeds"
    | "pager"
    | "agent"
    | "enqueue"
    | "rules"
    | "posts"
    | "backlog"
    | "notices"
    | "physics"
    | "log"
    | "cdms"
    | "pictures"
    | "receipts"
    | "threads"
    | "dossiers"
  >;

/** One dropped request must not wake the whole team, so an outage counts once retries have failed for this long. */
const PATIENCE = 15 * SECOND;

const hasWaited = (services: Needs, { at }: Page): boolean => services.now() >= at + PATIENCE;

const reportUndelivered = (services: Needs, page: Page, via: InputOf<"undelivered">["via"]) =>
  submitToIncident(services, {
    type: "undelivered",
    incidentId: page.turn.after.id,
    of: page.version,
    missed: page.people,
    via,
  });

/** Rings once. The attempt is recorded first: a page whose reply was lost may be ringing, and must be resolved too. */
async function pageOnce(services: Needs, pager: Pager, ring: PagerAlert): Promise<"rung" | "refused"> {
  const receipt = `${ring.key}:ringing`;
  if (await services.receipts.find(receipt)) return "rung";
  await services.receipts.save(`${ring.key}:tried`, ring.summary);
  const { refused } = await pager.page(ring);
  if (refused) await services.notices.add(PAGER_REFUSED, refused, services.now());
  else await services.receipts.save(receipt, ring.summary);
  return refused ? "refused" : "rung";
}

async function markInPager(services: Needs, pager: Pager, page: Page, state: "acknowledged" | "resolved") {
  const key = pageKey(page);
  if (!(await services.receipts.find(`${key}:tried`)) || (await services.receipts.find(`${key}:${state}`)))
    return;
  await pager.mark(state, { key, people: page.people });
  await services.receipts.save(`${key}:${state}`, state);
}

/** Brings the pager into line with an incident's log. One page that fails holds up no other. */
export async function syncPager(services: Needs, incidentId: string): Promise<undefined> {
  const { pager } = services;
  if (!pager) return;
  const turns = replayTransitions(await services.logs.eventsOf(incidentId));
  const context = await loadIncidentContext(services, incidentId);
  if (!context) return;

  const align = async (page: Page): Promise<void> => {
    if (page.state !== "ringing") return markInPager(services, pager, page, page.state);
    const outcome = await pageOnce(services, pager, toPagerAlert(page, turns, context)).catch(
      async (error: unknown) => {
        if (hasWaited(services, page)) await reportUndelivered(services, page, "the pager");
        throw error;
      },
    );
    if (outcome === "refused") await reportUndelivered(services, page, "the pager");
  };
  const failure = (await Promise.allSettled(pagesOf(turns).map(align))).find(
    (one) => one.status === "rejected",
  );
  if (failure) throw failure.reason;
}

/** A notice has no thread to answer in, so its page is resolved in the pager. */
export async function pageForNotice(services: Needs, id: string): Promise<undefined> {
  const { pager, fleet } = services;
  const found = pager && (await services.notices.read(id));
  if (!pager || !found || !wakesForNotice(found.topic)) return;
  const said = withoutMarkup(noticeMessage(found, fleet, services.now()).text, fleet);
  await pageOnce(services, pager, {
    key: `gonogo-notice/${id}`,
    people: onCallNow(fleet, services.now()),
    summary: defuseText(said, TITLE_LENGTH),
    source: "Gonogo",
    channel: fleet.channel,
    details: { page: said },
  });
}

async function isInSlack(services: Needs, { turn, version }: Page): Promise<boolean> {
  const { id } = turn.after;
  const inThread = turn.before.announced && renderReplies([turn]).length > 0;
  return !!(await services.posts.get(inThread ? `${id}/${version}` : id))?.ts;
}

/** Draws an incident, and escalates any page that a failure of Slack keeps from its people. */
export async function postOrEscalate(
  services: Needs,
  incidentId: string,
  poster: Poster,
): Promise<Instant | undefined> {
  try {
    return await postCardAndThread(services, incidentId, poster);
  } catch (error) {
    for (const page of pagesOf(replayTransitions(await services.logs.eventsOf(incidentId)))) {
      const hopeless = error instanceof WebAPIPlatformError || hasWaited(services, page);
      // The page that follows a failure is the pager's to deliver, so that an outage does not wake everybody.
      const leftToPager = services.pager && page.turn.event.type === "PageFailed";
      if (page.state === "ringing" && hopeless && !leftToPager && !(await isInSlack(services, page)))
        await reportUndelivered(services, page, "Slack");
    }
    throw error;
  }
}
