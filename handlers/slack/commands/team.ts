import type { App } from "@slack/bolt";
import { DAY } from "../../../physics/time.ts";
import { isApprover, isListed } from "../../../policy/fleet/fleet.ts";
import { logIdOf } from "../../../policy/fleet/vehicle.ts";
import { listWaiting } from "../../../policy/flight-rules/rule-set.ts";
import { buildReport } from "../../archive.ts";
import { loadOverview } from "../../overview.ts";
import type { Services } from "../../ports/services.ts";
import { type DecisionServices, submitToIncident } from "../../submit.ts";
import { MAX_NOTE } from "../../views/forms.ts";
import {
  handoverMessage,
  homeView,
  incidentsMessage,
  mostPressing,
  type Overview,
  statusMessage,
  strangersHome,
  type WaitingRule,
} from "../../views/home/overview.ts";
import { reportMessage } from "../../views/record/report.ts";
import { type Message, messageOf } from "../../views/text.ts";
import type { Poster } from "../posting/poster.ts";
import { refusalMessage } from "../private-replies.ts";
import type { SlashCall, Subcommand } from "./subcommand.ts";

// The fleet at a glance, for the team and the manager.

type Needs = DecisionServices & Pick<Services, "feeds" | "rules" | "posts" | "pictures" | "fleets">;

const MAX_REPORT_DAYS = 366;

async function report({ services, text }: SlashCall<Needs>): Promise<Message> {
  const days = text === "" ? 7 : Number(/^(\d+) ?(?:d|days?)?$/i.exec(text)?.[1]);
  if (!(days >= 1 && days <= MAX_REPORT_DAYS))
    return messageOf([`Give a number of days, up to ${MAX_REPORT_DAYS}: “report 30”.`]);
  const now = services.now();
  return reportMessage(await buildReport(services, { from: now - days * DAY, to: now + 1 }));
}

async function resolve({ services, user, text }: SlashCall<Needs>): Promise<Message> {
  const [typedId = "", ...words] = text.split(" ");
  const note = words.join(" ");
  if (!note) return messageOf(["Give the incident's id, which is at the foot of its card, and a note."]);
  if (note.length > MAX_NOTE) return messageOf([`Keep the note to ${MAX_NOTE} characters.`]);
  const incidentId = await services.logs.spellId(typedId);
  const refusal = await submitToIncident(services, { type: "resolve", incidentId, by: user, note });
  return refusal ? refusalMessage(refusal) : messageOf([`${incidentId} is resolved.`]);
}

async function findCardUrl(services: Needs, poster: Poster, key: string): Promise<string | undefined> {
  const { channel, ts } = (await services.posts.get(key)) ?? {};
  return channel && ts ? poster.linkTo({ channel, ts }) : undefined;
}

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

/** The overview, with a link to each card that it lists. */
async function linkedOverview(services: Needs, poster: Poster): Promise<Overview> {
  const overview = await loadOverview(services);
  const urls = mostPressing(overview.contexts).map(
    async ({ incident: { id } }) => [id, await findCardUrl(services, poster, id)] as const,
  );
  return { ...overview, cardUrls: new Map(await Promise.all(urls)) };
}

const glance =
  (view: typeof incidentsMessage): Subcommand<Needs>["run"] =>
  async ({ services, poster }) =>
    view(await linkedOverview(services, poster));

export const TEAM_SUBCOMMANDS: Record<string, Subcommand<Needs>> = {
  status: {
    usage: "status",
    does: "who is on call, the vehicles, links and feeds",
    run: async ({ services }) => statusMessage(await loadOverview(services)),
  },
  incidents: { usage: "incidents", does: "what is open, by deadline", run: glance(incidentsMessage) },
  handover: { usage: "handover", does: "what the next shift must know", run: glance(handoverMessage) },
  report: { usage: "report [DAYS]", does: "the last 7 days, or more", run: report },
  resolve: { usage: "resolve INCIDENT NOTE", does: "resolve an incident by hand", run: resolve },
};

/** Anybody in the workspace can open the Home tab, including people who are not in a private channel. */
export function listenToHome(app: App, services: Needs, poster: Poster): void {
  app.event("app_home_opened", async ({ event: { user, tab }, client }) => {
    if (tab !== "home") return;
    await client.views.publish({
      user_id: user,
      view: isListed(services.fleet, user)
        ? homeView(
            await linkedOverview(services, poster),
            user,
            await listRulesWaitingFor(services, poster, user),
          )
        : strangersHome(),
    });
  });
}
