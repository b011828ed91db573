import { DAY, HOUR, type Instant } from "../physics/time.ts";
import { whyShort } from "../policy/fleet/ephemeris.ts";
import { logIdOf, type Vehicle } from "../policy/fleet/vehicle.ts";
import { listCatalogs } from "./catalog.ts";
import { findCurrentOem } from "./ephemerides.ts";
import type { Services } from "./ports/services.ts";
import type { DigestSection } from "./views/daily-digest.ts";
import { EPHEMERIS_TROUBLE } from "./views/notice.ts";

// What keeps a vehicle's ephemeris from full use, and how the team hears of it.

export type EphemerisServices = Pick<
  Services,
  "now" | "fleet" | "logs" | "physics" | "ephemerides" | "feeds"
>;

interface Trouble {
  kind: "damaged" | "unused" | "short";
  /** One or two sentences. */
  says: string;
}

/** Undefined for a vehicle that has no ephemeris. */
export async function listEphemerisTroubles(
  services: EphemerisServices,
  vehicle: Vehicle,
): Promise<Trouble[] | undefined> {
  const { held, fileProblem } = await services.ephemerides.find(vehicle);
  const damage: Trouble[] = fileProblem ? [{ kind: "damaged", says: fileProblem }] : [];
  if (!held) return fileProblem ? damage : undefined;
  const { unusable } = await findCurrentOem(services, vehicle);
  const short = whyShort(held.summary, services.fleet, services.now());
  const hasCatalog = listCatalogs(services).length > 0;
  if (unusable) {
    const screening = hasCatalog ? " Screening needs a fresh element set instead." : "";
    const says = `Its ephemeris ${unusable}, so CDMs are not compared with it.${screening}`;
    return [...damage, { kind: "unused", says }];
  }
  const fallback = hasCatalog ? "a CDM's state or an element set" : "a CDM's state";
  const says = `Its ephemeris ${short}. For that time Gonogo needs ${fallback}.`;
  return short ? [...damage, { kind: "short", says }] : damage;
}

const describeTroubles = ({ name }: Vehicle, troubles: Trouble[]): string =>
  `${name}: ${troubles.map(({ says }) => says).join(" ")}`;

/** Tells the channel when a trouble begins. One that was also seen yesterday is left to the daily digest. */
export async function checkEphemerides(
  services: EphemerisServices & Pick<Services, "receipts" | "notices">,
): Promise<Instant | undefined> {
  const { receipts, notices } = services;
  const now = services.now();
  const today = Math.floor(now / DAY);
  let nextAt: Instant | undefined;
  for (const vehicle of services.fleet.vehicles) {
    const troubles = await listEphemerisTroubles(services, vehicle);
    if (troubles) nextAt = now + HOUR;
    for (const trouble of troubles ?? []) {
      const seenOn = (day: number) => `ephemeris/${logIdOf(vehicle)}/${trouble.kind}/${day}`;
      if (await receipts.find(seenOn(today))) continue;
      if (!(await receipts.find(seenOn(today - 1))))
        await notices.add(EPHEMERIS_TROUBLE, describeTroubles(vehicle, [trouble]), now);
      await receipts.save(seenOn(today), "seen");
    }
  }
  return nextAt;
}

/** For the daily digest: one line for each vehicle whose ephemeris is in trouble. */
export async function surveyEphemerides(services: EphemerisServices): Promise<DigestSection[]> {
  const lines: string[] = [];
  for (const vehicle of services.fleet.vehicles) {
    const troubles = await listEphemerisTroubles(services, vehicle);
    if (troubles?.length) lines.push(describeTroubles(vehicle, troubles));
  }
  return [{ title: "Ephemerides not in full use", lines }];
}
