import type { Fleet } from "../policy/fleet/fleet.ts";
import { readFleet } from "./fleet/read.ts";
import { linkProblems } from "./links/links.ts";
import { readModels } from "./models.ts";
import { pagerSettings } from "./pager/settings.ts";
import { calendarSettings } from "./rota/calendar.ts";
import { readSettings, serveSettings } from "./settings.ts";
import { findTelemetryProblems } from "./telemetry/sources.ts";

/** Each of these throws, one problem a line, if its settings are missing or unsafe. */
const READERS: (() => unknown)[] = [
  () => readSettings(serveSettings),
  () => readSettings(pagerSettings),
  () => readSettings(calendarSettings),
  () => readModels(),
];

const unset = (name: string, why: string): string[] =>
  process.env[name] ? [] : [`${name} is not set. ${why}`];

/** The reason that `gonogo init` gives for both waivers. */
export const TRIAL_WAIVER = "We are only trying Gonogo out";

/** A bot that can send commands, or decide alone, is no longer being tried out. */
const isInService = ({ vehicles }: Fleet): boolean =>
  vehicles.some(
    ({ link, actions }) =>
      link.kind !== "manual" ||
      Object.values(actions).some((one) => one && "standing" in one && one.standing),
  );

function needUnlessWaived(fleet: Fleet, what: "pager" | "heartbeat", setting: string, why: string): string[] {
  const reason = fleet.waive?.[what];
  if (!reason) return unset(setting, `${why} Set it, or give a reason under waive.${what} in fleet.yaml`);
  return reason === TRIAL_WAIVER && isInService(fleet)
    ? unset(
        setting,
        `${why} A trial ends with a ground link or standing authority. Set it, or give your own reason under waive.${what}`,
      )
    : [];
}

/** What a fleet asks of the settings. */
const NEEDS: ((fleet: Fleet) => string[])[] = [
  (fleet) => needUnlessWaived(fleet, "pager", "PAGERDUTY_ROUTING_KEY", "Slack does not wake people."),
  (fleet) =>
    needUnlessWaived(fleet, "heartbeat", "GONOGO_HEARTBEAT_URL", "Nobody would notice if the bot died."),
  ({ rota }) =>
    rota?.calendar && !rota.calendar.file ? unset("GONOGO_ROTA_URL", "rota.yaml asks for a feed") : [],
  ({ sky }) =>
    (sky.spaceTrack ? ["SPACE_TRACK_USER", "SPACE_TRACK_PASSWORD"] : []).flatMap((name) =>
      unset(name, "sky.spaceTrack is on"),
    ),
  ({ sky }) =>
    (sky.tracss ? ["TRACSS_CLIENT_ID", "TRACSS_CLIENT_SECRET"] : []).flatMap((name) =>
      unset(name, "sky.tracss is on"),
    ),
  (fleet) => linkProblems(fleet, process.env),
  (fleet) => findTelemetryProblems(fleet, process.env),
];

/** What the settings lack for this fleet. An edit that leaves anything here is not put in force. */
export const unmetNeeds = (fleet: Fleet): string[] => NEEDS.flatMap((need) => need(fleet));

/** Everything that is wrong with the settings, and with a fleet what they lack for it. No line shows a value. */
export function settingsProblems(fleet: Fleet | undefined): string[] {
  const problems = READERS.flatMap((read) => {
    try {
      read();
      return [];
    } catch (error) {
      return (error as Error).message.split("\n");
    }
  });
  const sharing = process.env.REDIS_URL
    ? unset("DATABASE_URL", "REDIS_URL needs it, because the embedded store cannot be shared")
    : [];
  return [...problems, ...sharing, ...(fleet ? unmetNeeds(fleet) : [])];
}

/** The fleet, if `serve` may start. Otherwise throws, naming every problem at once. */
export async function preflight(fleetDir: string): Promise<Fleet> {
  const fleet = await readFleet(fleetDir).catch((error: Error) => error);
  if (fleet instanceof Error) throw new Error([fleet.message, ...settingsProblems(undefined)].join("\n"));
  const problems = settingsProblems(fleet);
  if (problems.length > 0) throw new Error(problems.join("\n"));
  return fleet;
}
