import { z } from "zod";
import type { Instant } from "../../physics/time.ts";
import { formatUtc } from "../../policy/figures.ts";
import { logIdOf, type Vehicle } from "../../policy/fleet/vehicle.ts";
import { applyBooking } from "../../policy/schedule/bookings.ts";
import type { Database } from "../store/database.ts";
import { StoreInUse } from "../store/embedded/folder.ts";
import { parseLedger } from "../store/logs/formats.ts";
import { askBot, withStore } from "../store/store-or-bot.ts";
import { checkFailed, checkPassed, type DoctorCheck } from "./check.ts";

/** Undefined for a vehicle that books no contacts. */
type ContactEnds = Instant[] | undefined;

const botAnswer = z.object({ contacts: z.array(z.object({ to: z.string() })).nullable() });

const listEnds = ({ contacts }: Vehicle): ContactEnds => contacts?.map(({ to }) => to);

async function readFromStore(database: Database, vehicle: Vehicle): Promise<ContactEnds> {
  const [row] = await database.query<{ ledger: string }>("select ledger from logs where id = $1", [
    logIdOf(vehicle),
  ]);
  return listEnds(applyBooking(vehicle, row && parseLedger(row.ledger).booking));
}

async function readFromBot(dir: string, vehicle: Vehicle): Promise<ContactEnds> {
  const response = await askBot(dir, `/v1/vehicles/${encodeURIComponent(vehicle.name)}/contacts`);
  return botAnswer.parse(await response.json()).contacts?.map(({ to }) => Date.parse(to));
}

/** Contacts that came over HTTP are in the store. If it is absent or out of reach, which its own check reports, the files count. */
const readContactEnds = (dir: string, vehicles: Vehicle[]): Promise<ContactEnds[]> =>
  withStore(dir, true, (database) => Promise.all(vehicles.map((vehicle) => readFromStore(database, vehicle))))
    .catch((error: unknown) => {
      if (!(error instanceof StoreInUse)) throw error;
      return Promise.all(vehicles.map((vehicle) => readFromBot(dir, vehicle)));
    })
    .catch(() => vehicles.map(listEnds));

/** A vehicle whose list of contacts has run out cannot be commanded at all. */
export const checkContacts: DoctorCheck = async ({ fleet, options }) => {
  if (!fleet) return [];
  const allEnds = await readContactEnds(options.data, fleet.vehicles);
  return fleet.vehicles.flatMap(({ name }, index) => {
    const ends = allEnds[index];
    if (!ends) return [];
    const lastAt = Math.max(...ends);
    return lastAt > Date.now()
      ? checkPassed("contacts", `${name} has contacts until ${formatUtc(lastAt)}`)
      : checkFailed(
          "contacts",
          `${name} has no contact ahead`,
          "Add the next bookings to its file, or send them over HTTP.",
        );
  });
};
