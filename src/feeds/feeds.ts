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
import { tracssCdms } from "./tracss.ts";
import type { TracssClient } from "./tracss-client.ts";

export interface FeedSettings {
  /** A folder of the feeds' own, for one process. */
  dir: string;
  sky: Fleet["sky"];
  /** The fleet's vehicles. Space-Track's messages for others are passed over. */
  catalogIds: number[];
  spaceTrack?: Credentials;
  /** One serves for as long as the process runs, so that its token is used again. */
  tracss?: TracssClient;
  now: () => Instant;
  log: Logger;
}

const REDELIVER_AFTER = MINUTE;

/** The feeds that the fleet has turned on, with what they had on disk. Nothing is fetched until `refresh`. */
export function openFeeds({ dir, sky, catalogIds, spaceTrack, tracss, now, log }: FeedSettings): Feeds {
  if (sky.tracss && !tracss)
    throw new Error("sky.tracss is on, so TRACSS_CLIENT_ID and TRACSS_CLIENT_SECRET must both be set.");
  const screener = sky.tracss ? tracss : undefined;
  const cdms = [
    ...(screener ? [tracssCdms(dir, screener, catalogIds)] : []),
    ...(sky.spaceTrack ? [spaceTrackCdms(dir, required(spaceTrack), catalogIds, log)] : []),
  ];
  const weather = sky.noaaKp ? noaaKp(dir) : undefined;
  const [gp, satcat] = sky.celestrak ? [celestrakGp(dir), celestrakSatcat(dir)] : [];
  const background = [weather, gp, satcat].flatMap((source) => source?.feed ?? []);
  const feeds = [...cdms.map(({ feed }) => feed), ...background];
  const schedule = new FeedSchedule(join(dir, "schedule.json"), feeds, now, log);

  const refresh: Feeds["refresh"] = async (take) => {
    if (feeds.length === 0) return { stale: [] };
    mkdirSync(dir, { recursive: true });
    const troubles = new Map<Feed, string>();
    // Warnings go first, and do not wait behind a slow download.
    for (const { feed, deliver } of cdms) {
      await schedule.fetchDue([feed]);
      await deliver((text) => take(text, feed.provider)).catch((error: Error) => {
        log.error({ err: error, feed: feed.name }, "A message from a feed could not be taken in");
        troubles.set(feed, `a message could not be taken in, and later ones wait: ${error.message}`);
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
    uploadCandidate: screener?.uploadCandidate,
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
