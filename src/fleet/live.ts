import { mkdirSync } from "node:fs";
import { join, relative } from "node:path";
import { setTimeout as sleep } from "node:timers/promises";
import { WebAPIPlatformError, type WebClient } from "@slack/web-api";
import { z } from "zod";
import type { Services } from "../../handlers/ports/services.ts";
import {
  FLEET_EDITED,
  FLEET_INVALID,
  FLEET_UNREAD,
  GROUP_UNREADABLE,
  ROTA_SOUND,
  ROTA_UNSURE,
} from "../../handlers/views/notice.ts";
import { type Instant, MINUTE, SECOND } from "../../physics/time.ts";
import { composeFleet } from "../../policy/fleet/compose.ts";
import type { Fleet } from "../../policy/fleet/fleet.ts";
import type { CalendarDoubt } from "../../policy/rota/calendar.ts";
import { openSavedValue, type SavedValue } from "../feeds/json.ts";
import { fetchCalendar } from "../rota/calendar.ts";
import { isForPeople } from "./folder.ts";
import { findUnreadFiles, readFleet, withVersion } from "./read.ts";
import { stampOf } from "./stamp.ts";

const LOOK_EVERY = 2 * SECOND;
const GROUP_EVERY = MINUTE;
const CALENDAR_EVERY = 5 * MINUTE;

/** Errors that are Slack's own, and say nothing about the group. */
const PASSING = ["fatal_error", "internal_error", "ratelimited", "request_timeout", "service_unavailable"];

interface LiveOptions {
  dir: string;
  /** The fleet as it was read from `dir`. */
  written: Fleet;
  /** Where what was last heard from Slack and the calendar is kept. */
  dataDir: string;
  slack: WebClient;
  feedUrl?: string;
  /** Why a fleet that is sound in itself cannot be put in force. */
  problemsOf(fleet: Fleet): Promise<string[]>;
  now: () => Instant;
}

/** Where a part of the fleet comes from. */
type Source = "files" | "unread" | "group" | "calendar";

/** The bot, as far as it is told of changes. */
interface Follower {
  services: Pick<Services, "notices" | "log">;
  adopt(fleet: Fleet): Promise<void>;
}

/** It outlives a restart, so that one during an outage neither voids an approval nor forgets whom to page. */
const heardSchema = z.object({
  group: z.object({ id: z.string(), members: z.array(z.string()) }).optional(),
  entries: z
    .array(
      z.object({ from: z.number(), to: z.number(), summary: z.string(), attendees: z.array(z.string()) }),
    )
    .optional(),
});

type Heard = z.infer<typeof heardSchema>;

/** What else lies beside the fleet's own files may be the bot's, and is left to `doctor`. */
const MEANT_FOR_THE_FLEET = /^(vehicles|contacts|records|telemetry)[\\/]|^[^\\/]*(note|rota)[^\\/]*$/i;
const MAX_NAMED = 10;

async function describeUnread(dir: string): Promise<string | undefined> {
  const unread = (await findUnreadFiles(dir))
    .map((path) => relative(dir, path))
    .filter((path) => MEANT_FOR_THE_FLEET.test(path) && !isForPeople(path));
  return unread.length > 0
    ? `${unread.slice(0, MAX_NAMED).join("\n")}\ngonogo doctor lists them all.`
    : undefined;
}

/** The fleet's files, its calendar and its user group as one fleet, kept up to date while the bot runs. */
export class LiveFleet {
  readonly #options: LiveOptions;
  readonly #heard: SavedValue<Heard>;
  /** What the channel was last told of each lasting trouble. */
  readonly #told = new Map<Source, string | undefined>();
  readonly #stopping = new AbortController();
  #telling: Promise<void>[] = [];
  #written: Fleet;
  #adopted: string;
  #stamps: { seen?: string; read?: string } = {};
  #dueAt = { group: 0, calendar: 0, publish: 0 };
  #calendar: { fresh: boolean; failure?: string; doubts?: CalendarDoubt[] } = { fresh: false };

  constructor(options: LiveOptions) {
    mkdirSync(options.dataDir, { recursive: true, mode: 0o700 });
    this.#options = options;
    this.#heard = openSavedValue(join(options.dataDir, "people.json"), heardSchema);
    this.#written = options.written;
    this.#adopted = this.fleet.version;
  }

  get fleet(): Fleet {
    return this.#composed().fleet;
  }

  /** Keeps a bot up to date. Each source has its own turns, so that a slow feed never holds up an edit. */
  follow(bot: Follower): void {
    const { signal } = this.#stopping;
    const repeat = async (look: () => Promise<void>) => {
      while (!signal.aborted) {
        await look().catch((err) =>
          bot.services.log.error({ err }, "The fleet could not be brought up to date"),
        );
        await sleep(LOOK_EVERY, undefined, { signal }).catch(() => undefined);
      }
    };
    void repeat(() => this.lookAtCalendar());
    const lookAtFiles = () => this.lookAtFiles(bot).then(() => this.publish(bot));
    this.#telling = [repeat(lookAtFiles), repeat(() => this.lookAtGroup(bot))];
  }

  /** Resolves once the bot will hear no more. A download under way is not waited for. */
  async stop(): Promise<void> {
    this.#stopping.abort();
    await Promise.all(this.#telling);
  }

  /** Files are read once they have stood still from one look to the next, so that half a `git pull` is not. */
  async lookAtFiles(bot: Follower): Promise<void> {
    const { dir, problemsOf, now } = this.#options;
    const stamp = await stampOf(dir);
    const { seen, read } = this.#stamps;
    this.#stamps = { seen: stamp, read };
    if (stamp !== seen || stamp === read) return;

    const edited = await readFleet(dir).catch((error: Error) => error);
    if ((await stampOf(dir)) !== stamp) return;
    const problems = edited instanceof Error ? [edited.message] : await problemsOf(edited);
    const mended = await this.#tell(bot, "files", FLEET_INVALID, problems.join("\n") || undefined);
    this.#stamps.read = stamp;
    if (edited instanceof Error || problems.length > 0) return;

    const changed = edited.version !== this.#written.version;
    if (JSON.stringify(edited.rota?.calendar) !== JSON.stringify(this.#written.rota?.calendar))
      this.#calendar = { fresh: false };
    this.#written = edited;
    this.#dueAt = { group: 0, calendar: 0, publish: 0 };
    if (changed || mended) {
      await this.publish(bot);
      await bot.services.notices.addOnce("files", FLEET_EDITED, `Version ${this.fleet.version}.`, now());
    }
    await this.#tell(bot, "unread", FLEET_UNREAD, await describeUnread(dir));
  }

  /** While Slack is down the last members stand. Once it refuses, nobody keeps authority that cannot be checked. */
  async lookAtGroup(bot: Follower): Promise<void> {
    const id = this.#written.approverGroup;
    if (!id || !this.#isDue("group", GROUP_EVERY)) return;
    try {
      const { users = [] } = await this.#options.slack.usergroups.users.list({ usergroup: id });
      this.#hear({ group: { id, members: users.toSorted() } });
      await this.#tell(bot, "group", GROUP_UNREADABLE, undefined);
    } catch (err) {
      if (!(err instanceof WebAPIPlatformError) || PASSING.includes(err.data.error))
        return bot.services.log.warn({ err }, "The approvers' user group could not be fetched");
      this.#hear({ group: undefined });
      await this.#tell(bot, "group", GROUP_UNREADABLE, `Slack says ${err.data.error}. Run gonogo doctor.`);
    }
  }

  /** After a failure the last shifts still say whom to page, but no longer that anybody is away. */
  async lookAtCalendar(): Promise<void> {
    const calendar = this.#written.rota?.calendar;
    if (!calendar || !this.#isDue("calendar", CALENDAR_EVERY)) return;
    const { feedUrl, now } = this.#options;
    const found = await fetchCalendar(calendar, feedUrl, { from: now(), to: now() }).catch(
      (error: Error) => error,
    );
    if (calendar !== this.#written.rota?.calendar) return;
    this.#calendar =
      found instanceof Error
        ? { fresh: false, failure: found.message }
        : { fresh: true, doubts: found.doubts };
    this.#hear(found instanceof Error ? {} : { entries: found.entries });
  }

  /** Hands the bot the fleet as it now stands, if that has changed: at once after news, and as shifts run out. */
  async publish(bot: Follower): Promise<void> {
    if (!this.#isDue("publish", MINUTE)) return;
    const { fleet, doubt } = this.#composed();
    if (fleet.version !== this.#adopted) await bot.adopt(fleet);
    this.#adopted = fleet.version;
    const { fresh, failure } = this.#calendar;
    if (!fresh && !failure) return;
    if (await this.#tell(bot, "calendar", ROTA_UNSURE, failure ?? doubt))
      await bot.services.notices.addOnce(
        "calendar",
        ROTA_SOUND,
        "It has been read, and names an approver for each shift.",
        this.#options.now(),
      );
  }

  #composed(): { fleet: Fleet; doubt?: string } {
    const { group, entries = [] } = this.#heard.get() ?? {};
    const members = group && group.id === this.#written.approverGroup ? group.members : [];
    const { doubts = [] } = this.#calendar;
    const { fleet, doubt } = composeFleet(this.#written, members, { entries, doubts }, this.#options.now());
    const unsure = fleet.rota?.calendar &&
      !this.#calendar.fresh && { rota: { ...fleet.rota, partial: true } };
    return { fleet: withVersion({ ...fleet, ...unsure }), doubt };
  }

  #isDue(source: "group" | "calendar" | "publish", everyMs: number): boolean {
    const now = this.#options.now();
    // A wait longer than the interval means that the clock has stepped back.
    const waitMs = this.#dueAt[source] - now;
    if (waitMs > 0 && waitMs <= everyMs) return false;
    this.#dueAt[source] = now + everyMs;
    return true;
  }

  #hear(news: Heard): void {
    const heard = { ...this.#heard.get(), ...news };
    if (JSON.stringify(heard) !== JSON.stringify(this.#heard.get())) this.#heard.set(heard);
    this.#dueAt.publish = 0;
  }

  /** Tells the channel of a trouble once, however long it lasts. True if one has just ended. */
  async #tell(
    { services }: Follower,
    source: Source,
    topic: string,
    trouble: string | undefined,
  ): Promise<boolean> {
    if (trouble === this.#told.get(source)) return false;
    if (trouble) await services.notices.addOnce(source, topic, trouble, this.#options.now());
    this.#told.set(source, trouble);
    return !trouble;
  }
}
