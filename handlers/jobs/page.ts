import { WebAPIPlatformError } from "@slack/web-api";
import { type Instant, SECOND } from "../../physics/time.ts";
import type { InputOf } from "../../policy/incident/inputs.ts";
import { onCallNow } from "../../policy/rota/cover.ts";
import type { Pager, PagerAlert } from "../ports/pager.ts";
import type { Services } from "../ports/services.ts";
import type { Poster } from "../slack/posting/poster.ts";
import { loadIncidentContext, submitToIncident } from "../submit.ts";
import { noticeMessage, PAGER_REFUSED, wakesForNotice } from "../views/notice.ts";
import { type Page, pageKey, pagesOf, TITLE_LENGTH, toPagerAlert, withoutMarkup } from "../views/pages.ts";
import { defuseText } from "../views/text.ts";
import { renderReplies, replayTransitions } from "../views/thread/thread.ts";
import { type PostingServices, postCardAndThread } from "./posting/card-and-thread.ts";

type Needs = PostingServices & Pick<Services, "pager">;

/** One dropped request must not wake the whole team, so an outage counts once retries have failed for this long. */
const PATIENCE = 15 * SECOND;

const hasWaited = (services: Needs, { at }: Page): boolean => services.now() >= at + PATIENCE;

const reportUndelivered = (services: Needs, page: Page, via: InputOf<"escalateFailedPage">["via"]) =>
  submitToIncident(services, {
    type: "escalateFailedPage",
    incidentId: page.turn.after.id,
    of: page.version,
    missed: page.people,
    via,
  });

/** Pages once. The attempt is recorded first: if the reply is lost the page may be live, and must still be resolved. */
async function pageOnce(services: Needs, pager: Pager, alert: PagerAlert): Promise<"paged" | "refused"> {
  const receipt = `${alert.key}:ringing`;
  if (await services.receipts.find(receipt)) return "paged";
  await services.receipts.save(`${alert.key}:tried`, alert.summary);
  const { refused } = await pager.page(alert);
  if (refused) await services.notices.add(PAGER_REFUSED, refused, services.now());
  else await services.receipts.save(receipt, alert.summary);
  return refused ? "refused" : "paged";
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
  const transitions = replayTransitions(await services.logs.eventsOf(incidentId));
  const context = await loadIncidentContext(services, incidentId);
  if (!context) return;

  const align = async (page: Page): Promise<void> => {
    if (page.state !== "ringing") return markInPager(services, pager, page, page.state);
    const outcome = await pageOnce(services, pager, toPagerAlert(page, transitions, context)).catch(
      async (error: unknown) => {
        if (hasWaited(services, page)) await reportUndelivered(services, page, "the pager");
        throw error;
      },
    );
    if (outcome === "refused") await reportUndelivered(services, page, "the pager");
  };
  const failure = (await Promise.allSettled(pagesOf(transitions).map(align))).find(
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

/** Posts an incident's card and thread. If Slack fails, escalates the pages that therefore reached nobody. */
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
      // The pager delivers the page that follows a failure. Escalating that too would wake everybody in a Slack outage.
      const leftToPager = services.pager && page.turn.event.type === "PageFailed";
      if (page.state === "ringing" && hopeless && !leftToPager && !(await isInSlack(services, page)))
        await reportUndelivered(services, page, "Slack");
    }
    throw error;
  }
}
