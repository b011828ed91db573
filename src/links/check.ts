import type { Fleet } from "../../policy/fleet/fleet.ts";
import type { Vehicle } from "../../policy/fleet/vehicle.ts";
import { chosenLink } from "./links.ts";
import type { LinkCheck } from "./real-link.ts";
import type { Env } from "./settings.ts";

async function checksOn(vehicle: Vehicle, env: Env): Promise<LinkCheck[]> {
  const { link, problems } = chosenLink(vehicle, env, Date.now);
  if (link) return link.check();
  if (problems.length === 0) return [{ name: "commands", ok: true, detail: "people send them by hand" }];
  const fix = "Set it in the environment or .env, as docs/ground-links.md describes.";
  return problems.map((detail) => ({ name: "settings", ok: false, detail, fix }));
}

/** Checks each vehicle's ground link. It sends no command, and never throws. */
export async function checkLinks(fleet: Fleet, env: Env): Promise<LinkCheck[]> {
  const checks = await Promise.all(
    fleet.vehicles.map(async (vehicle) =>
      (await checksOn(vehicle, env)).map((check) => ({
        ...check,
        vehicle: vehicle.name,
        name: `${vehicle.name} ${vehicle.link.kind} link: ${check.name}`,
      })),
    ),
  );
  return checks.flat();
}
