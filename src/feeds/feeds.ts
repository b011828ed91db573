import { mkdirSync } from "node:fs";
import { join } from "node:path";
import type { Logger } from "pino";
import type { Feeds } from "../../handlers/ports/services.ts";
import { type Instant, MINUTE } from "../../physics/time.ts";
import type { Fleet } from "../../policy/fleet/fleet.ts";
import { celestrakGp, celestrakSatcat } from "./celestrak.ts";
import type { Feed } from "./feed.ts";
import { noaaKp } from "./noaa-kp.ts";
import { FeedSchedule } from "./schedule.ts";
import { type Credentials, spaceTrackCdms } from "./space-track.ts";

export interface FeedSettings {
  /** A folder of the feeds' own, for one process. */
  dir: string;
  sky: Fleet["sky"];
  /** The fleet's vehicles. Space-Track's messages for others are passed over. */
  catalogIds: number[];
  spaceTrack?: Credentials;
  now: () => Instant;
  log: Logger;
}

const REDELIVER_AFTER = MINUTE;

/** The feeds that the fleet has turned on, with what they had on disk. Nothing is fetched until `refresh`. */
export function openFeeds({ dir, sky, catalogIds, spaceTrack, now, log }: FeedSettings): Feeds {
  const cdms = sky.spaceTrack ? spaceTrackCdms(dir, required(spaceTrack), catalogIds, log) : undefined;
  const weather = sky.noaaKp ? noaaKp(dir) : undefined;
  const [gp, satcat] = sky.celestrak ? [celestrakGp(dir), celestrakSatcat(dir)] : [];
  const background = [weather, gp, satcat].flatMap((source) => source?.feed ?? []);
  const feeds = cdms ? [cdms.feed, ...background] : background;
  const schedule = new FeedSchedule(join(dir, "schedule.json"), feeds, now, log);

  const refresh: Feeds["refresh"] = async (take) => {
    if (feeds.length === 0) return { stale: [] };
    mkdirSync(dir, { recursive: true });
    const troubles = new Map<Feed, string>();
    // Warnings go first, and do not wait behind a slow download.
    if (cdms) {
      await schedule.fetchDue([cdms.feed]);
      await cdms.deliver(take).catch((error: Error) => {
        log.error({ err: error }, "A message from Space-Track could not be taken in");
        troubles.set(cdms.feed, `a message could not be taken in, and later ones wait: ${error.message}`);
      });
    }
    await schedule.fetchDue(background);
    const stale = schedule.takeNews(troubles);
    return {
      nextAt: Math.min(schedule.nextAt(), troubles.size > 0 ? now() + REDELIVER_AFTER : Infinity),
      stale,
    };
  };

  let running: Promise<unknown> = Promise.resolve();
  return {
    refresh(take) {
      const result = running.then(() => refresh(take));
      running = result.catch(() => undefined);
      return result;
    },
    catalogFiles: () => gp?.files() ?? [],
    health: () => schedule.health(),
    kp: () => weather?.kpAt(now()),
    typeOf: (id) => satcat?.typeOf(id),
    operational: (id) => satcat?.operational(id),
  };
}

function required(credentials: Credentials | undefined): Credentials {
  if (credentials?.user && credentials.password) return credentials;
  throw new Error("sky.spaceTrack is on, so SPACE_TRACK_USER and SPACE_TRACK_PASSWORD must both be set.");
}
