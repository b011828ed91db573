import type { App, BlockButtonAction } from "@slack/bolt";
import type { HomeView } from "@slack/types";
import { isApprover, isListed } from "../../policy/fleet/fleet.ts";
import { logIdOf } from "../../policy/fleet/vehicle.ts";
import { listWaiting } from "../../policy/flight-rules/rule-set.ts";
import { loadLatest, loadOverview, type OverviewServices } from "../overview.ts";
import { readTarget } from "../views/card/buttons.ts";
import { homeView, listHomeRows, strangersHome, type WaitingRule } from "../views/home/home-tab.ts";
import { HOME_EXPORT } from "../views/home/recent.ts";
import { findCardUrl, findCardUrls } from "./card-links.ts";
import { type ExportServices, shareExport } from "./exports.ts";
import type { Poster } from "./posting/poster.ts";

type Needs = OverviewServices & ExportServices;

const RECENT = 15;

/** The flight rules that this person can take further. Nobody reviews their own. */
async function listRulesWaitingFor(services: Needs, poster: Poster, user: string): Promise<WaitingRule[]> {
  const { fleet, rules } = services;
  if (!isApprover(fleet, user)) return [];
  const ruleSets = await Promise.all(fleet.vehicles.map((vehicle) => rules.load(logIdOf(vehicle))));
  const entries = ruleSets
    .flatMap(listWaiting)
    .filter(({ state, origin }) => state === "approved" || origin.by !== user);
  return Promise.all(
    entries.map(async (entry) => ({ entry, url: await findCardUrl(services, poster, `rule/${entry.id}`) })),
  );
}

/** Anybody in the workspace can open the Home tab, including people who are not in a private channel. */
async function drawHome(services: Needs, poster: Poster, user: string, exported?: string): Promise<HomeView> {
  if (!isListed(services.fleet, user)) return strangersHome();
  const overview = await loadOverview(services);
  const except = overview.contexts.map(({ incident }) => incident.id);
  const recent = await loadLatest(services, { limit: RECENT, except });
  const urls = await findCardUrls(services, poster, [...listHomeRows(overview, user), ...recent]);
  const rules = await listRulesWaitingFor(services, poster, user);
  return homeView({ overview, user, rules, recent, urls, exported });
}

export function listenToHome(app: App, services: Needs, poster: Poster): void {
  app.event("app_home_opened", async ({ event: { user, tab }, client }) => {
    if (tab === "home")
      await client.views.publish({ user_id: user, view: await drawHome(services, poster, user) });
  });

  app.action<BlockButtonAction>(HOME_EXPORT, async ({ ack, action, body: { user }, client }) => {
    await ack();
    const { incidentId } = readTarget(action.value);
    const shared = isListed(services.fleet, user.id) && (await shareExport(services, poster, incidentId));
    const view = await drawHome(services, poster, user.id, shared ? incidentId : undefined);
    await client.views.publish({ user_id: user.id, view });
  });
}
