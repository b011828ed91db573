import { setTimeout } from "node:timers/promises";
import { DAY, type Instant, SECOND } from "../physics/time.ts";
import { telemetryNeeded } from "../policy/anomaly/detectors/run-detectors.ts";
import { isOnWatchList } from "../policy/conjunction/watch-list.ts";
import { BURN } from "../policy/fleet/actions.ts";
import { channelsOf } from "../policy/fleet/channels.ts";
import { BURN_READINGS } from "../policy/fleet/link.ts";
import type { Vehicle } from "../policy/fleet/vehicle.ts";
import type { IncidentContext } from "../policy/incident/context.ts";
import type { Sequence } from "../policy/procedure/sequence.ts";
import { shiftsDuring } from "../policy/rota/rota.ts";
import { walkIncidents } from "./archive.ts";
import type { Services } from "./ports/services.ts";
import { findCardUrls } from "./slack/card-links.ts";
import type { Poster } from "./slack/posting/poster.ts";
import { type DecisionServices, loadIncidentContext, loadOpenIncidents } from "./submit.ts";
import { type DoneAlone, handoverMessage } from "./views/home/handover.ts";
import { type Overview, ROWS_IN_MESSAGE, type VehicleHealth } from "./views/home/overview.ts";
import { sortWorstFirst } from "./views/home/ranking.ts";
import type { Message } from "./views/text.ts";
import { replayTransitions } from "./views/thread/thread.ts";

export type OverviewServices = DecisionServices & Pick<Services, "feeds" | "locks" | "posts">;

/** A dead link must not hold up the page that says so. */
const LINK_PATIENCE = 2 * SECOND;

/** One channel that the vehicle is known to have. */
function chooseSignOfLife(vehicle: Vehicle, now: Instant): string[] {
  const needed = vehicle.actions[BURN]
    ? BURN_READINGS
    : telemetryNeeded(vehicle, now).map(({ field }) => field);
  // In a database a flag that has not changed can look stale, so a measurement of the team's own comes first.
  const measured = channelsOf(vehicle).flatMap(({ name, source, flag, time }) =>
    source && !flag && !time && !BURN_READINGS.includes(name) ? name : [],
  );
  return [...measured, ...needed, ...channelsOf(vehicle).map(({ name }) => name)].slice(0, 1);
}

async function healthOf(services: DecisionServices, vehicle: Vehicle): Promise<VehicleHealth> {
  const { name, propulsion } = vehicle;
  const { ledger } = await services.logs.state(name);
  const silence = setTimeout(LINK_PATIENCE, undefined, { ref: false });
  const telemetry = services.telemetryOf(vehicle);
  const frame =
    telemetry &&
    (await Promise.race([
      telemetry.latest(name, chooseSignOfLife(vehicle, services.now())).catch(() => undefined),
      silence,
    ]));
  return {
    name,
    leftMps: propulsion && propulsion.budgetMps - ledger.spentMps,
    link: telemetry ? { heardAt: frame?.generatedAt } : "manual",
  };
}

export async function loadOverview(services: OverviewServices): Promise<Overview> {
  const contexts = await Promise.all(
    (await services.logs.busyLogIds()).map((logId) => loadOpenIncidents(services, logId)),
  );
  return {
    now: services.now(),
    fleet: services.fleet,
    locks: await services.locks.all(),
    contexts: sortWorstFirst(
      contexts.flat().filter(({ incident }) => incident.announced && !incident.declined?.resolved),
    ),
    watched: contexts
      .flat()
      .map(({ incident }) => incident)
      .filter(isOnWatchList),
    vehicles: await Promise.all(services.fleet.vehicles.map((vehicle) => healthOf(services, vehicle))),
    feeds: services.feeds?.health() ?? [],
  };
}

/** The latest incidents that got a card, open or closed. */
export async function loadLatest(
  services: DecisionServices,
  { limit, logId, except = [] }: { limit: number; logId?: string; except?: string[] },
): Promise<IncidentContext[]> {
  const { incidents } = await services.logs.list({ carded: true, logId, limit: limit + except.length });
  const wanted = incidents.filter(({ id }) => !except.includes(id)).slice(0, limit);
  const contexts = await Promise.all(wanted.map(({ id }) => loadIncidentContext(services, id)));
  return contexts.filter((context) => context !== undefined);
}

const LOOK_BACK = { least: 7 * DAY, most: 31 * DAY };

/** Gonogo acts alone in the rota's gaps, so a handover reaches back over the whole of one that has just ended. */
function findLookBack({ fleet: { rota }, now }: Overview): Instant {
  const shifts = rota ? shiftsDuring(rota, { from: now - LOOK_BACK.most, to: now }) : [];
  return Math.min(now - LOOK_BACK.least, shifts.findLast(({ to }) => to <= now)?.to ?? now);
}

async function findDoneAlone({ logs }: DecisionServices, overview: Overview): Promise<DoneAlone> {
  const since = findLookBack(overview);
  const actions: DoneAlone["actions"] = [];
  for await (const incident of walkIncidents(logs, { from: since, to: overview.now + 1 }, "carded")) {
    if (!incident.sequence) continue;
    // An incident keeps only its last sequence, so the earlier ones are read from its events.
    const sequences: Sequence[] = [];
    for (const { event, after } of replayTransitions(await logs.eventsOf(incident.id))) {
      if (!after.sequence) continue;
      if (event.type !== "Authorised") sequences.pop();
      sequences.push(after.sequence);
    }
    for (const sequence of sequences)
      if (sequence.approvedBy.length === 0 && sequence.authorisedAt >= since)
        actions.push({ incident, sequence });
  }
  return { since, actions: actions.sort((a, b) => b.sequence.authorisedAt - a.sequence.authorisedAt) };
}

export async function writeHandover(services: OverviewServices, poster: Poster): Promise<Message> {
  const overview = await loadOverview(services);
  const alone = await findDoneAlone(services, overview);
  const rows = [...overview.contexts.slice(0, ROWS_IN_MESSAGE), ...alone.actions.slice(0, ROWS_IN_MESSAGE)];
  return handoverMessage(overview, alone, await findCardUrls(services, poster, rows));
}
