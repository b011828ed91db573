import { CdmError } from "../../../physics/formats/cdm/cdm.ts";
import { DAY, HOUR, type Instant } from "../../../physics/time.ts";
import { screenedApproaches } from "../../../policy/conjunction/messages.ts";
import { screeningHbrM } from "../../../policy/fleet/our-vehicle.ts";
import { listCatalogs } from "../../catalog.ts";
import { findCurrentOem } from "../../ephemerides.ts";
import type { Services } from "../../ports/services.ts";
import { receiveCdms, receiveHit } from "../../receive-cdms.ts";
import type { DecisionServices } from "../../submit.ts";
import { NOT_SCREENED, STALE_FEED, UNREADABLE } from "../../views/notice.ts";

type Needs = DecisionServices &
  Pick<Services, "feeds" | "ephemerides" | "notices" | "physics" | "receipts" | "log" | "cdms">;

/** Screens the fleet against the catalogue, and opens incidents for what it finds. */
export async function screenFleetForConjunctions(services: Needs): Promise<Instant | undefined> {
  const { vehicles, sky } = services.fleet;
  if (sky.screenEveryH === undefined) return undefined;
  const now = services.now();
  const unscreened = (line: string) => services.notices.add(NOT_SCREENED, line, now);
  const watched = await Promise.all(
    vehicles.map(async (one) => ({
      id: one.catalogId,
      companions: one.companions,
      hbrM: screeningHbrM(services.fleet, one),
      followed: screenedApproaches(await services.logs.state(one.name)),
    })),
  );
  const oems = await Promise.all(
    vehicles.map(async (one) => [one.catalogId, (await findCurrentOem(services, one)).oem]),
  );
  const found = await services.physics
    .screen({
      catalogs: listCatalogs(services),
      vehicles: watched,
      oems: Object.fromEntries(oems),
      span: { from: now, to: now + sky.screenDays * DAY },
      kp: services.feeds?.kp(),
    })
    .catch((error: Error) => ("retryAfter" in error ? Promise.reject(error) : unscreened(error.message)));

  for (const vehicle of found ? vehicles : []) {
    if (found?.missing.includes(vehicle.catalogId))
      await unscreened(`The catalogue has no usable orbit for ${vehicle.name}.`);
    for (const hit of found?.hits.filter(({ primary }) => primary === vehicle.catalogId) ?? []) {
      await receiveHit(services, vehicle, hit);
    }
  }
  return now + sky.screenEveryH * HOUR;
}

/** Fetches from the feeds that are due, and tells the channel of any that have gone stale. */
export async function fetchFeeds(services: Needs): Promise<Instant | undefined> {
  const fetched = await services.feeds?.refresh(async (text, provider) => {
    try {
      await receiveCdms(services, text);
    } catch (error) {
      if (!(error instanceof CdmError)) throw error;
      await services.notices.add(UNREADABLE, `From ${provider}: ${error.message}`, services.now());
    }
  });
  for (const { feed, reason } of fetched?.stale ?? [])
    await services.notices.add(STALE_FEED, `${feed}: ${reason}`, services.now());
  if (listCatalogs(services).length > 0) await services.physics.preload(listCatalogs(services));
  return fetched?.nextAt;
}
