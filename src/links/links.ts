import type { Instant } from "../../physics/time.ts";
import type { Fleet } from "../../policy/fleet/fleet.ts";
import type { Vehicle } from "../../policy/fleet/vehicle.ts";
import type { Clock } from "../clock/compare.ts";
import { cosmosLink } from "./cosmos/link.ts";
import type { GroundLink, RealLink } from "./real-link.ts";
import { cosmosSettings, type Env, webhookSettings, yamcsSettings } from "./settings.ts";
import { webhookLink } from "./webhook.ts";
import { yamcsLink } from "./yamcs/link.ts";

/** The link that a vehicle's file chooses, or what is wrong with its settings. The manual link has neither. */
export function chosenLink(
  vehicle: Vehicle,
  env: Env,
  now: () => Instant,
): { link?: RealLink; problems: string[] } {
  const { link: choice } = vehicle;
  if (choice.kind === "manual") return { problems: [] };
  if (choice.kind === "yamcs") {
    const { problems, ...settings } = yamcsSettings(env, choice.server);
    return problems.length > 0
      ? { problems }
      : { problems, link: yamcsLink({ vehicle, choice, settings, now }) };
  }
  if (choice.kind === "cosmos") {
    const { problems, ...settings } = cosmosSettings(env, choice.server);
    return problems.length > 0
      ? { problems }
      : { problems, link: cosmosLink({ vehicle, choice, settings, now }) };
  }
  const { problems, ...settings } = webhookSettings(env, choice.server);
  return problems.length > 0 ? { problems } : { problems, link: webhookLink({ vehicle, settings, now }) };
}

/** Every setting that the fleet's links lack or cannot safely use. */
export const linkProblems = (fleet: Fleet, env: Env): string[] => [
  ...new Set(fleet.vehicles.flatMap((vehicle) => chosenLink(vehicle, env, Date.now).problems)),
];

/** Gives each vehicle its link. Throws, naming them all, if settings are missing or unsafe. */
export function openLinks(
  fleet: Fleet,
  env: Env,
  now = Date.now,
): (vehicle: Vehicle) => GroundLink | undefined {
  const problems = linkProblems(fleet, env);
  if (problems.length > 0) throw new Error(problems.join("\n"));
  // A link remembers the history that it has read, until its vehicle's file is read again.
  const links = new WeakMap<Vehicle, GroundLink | undefined>();
  return (vehicle) => {
    if (!links.has(vehicle)) links.set(vehicle, chosenLink(vehicle, env, now).link);
    return links.get(vehicle);
  };
}

/** The clock of each ground system that the fleet uses, once. */
export function clocksOf(fleet: Fleet, env: Env, now = Date.now): Clock[] {
  const clocks = fleet.vehicles.flatMap((vehicle) => chosenLink(vehicle, env, now).link?.clock ?? []);
  return [...new Map(clocks.map((clock) => [clock.name, clock])).values()];
}
