import { DAY, HOUR, type Instant, type Span } from "../../../physics/time.ts";
import { type EphemerisServices, surveyEphemerides } from "../../ephemeris-troubles.ts";
import { listOpenIncidents } from "../../ports/logs.ts";
import type { Services } from "../../ports/services.ts";
import type { Poster } from "../../slack/posting/poster.ts";
import { type DigestSection, dailyDigestMessage } from "../../views/daily-digest.ts";
import { describeWatchList } from "../../views/watch-list.ts";
import { listInfoAlerts, listRotaGaps, surveyTelemetry } from "./digest-sections.ts";

// One message a day with all that could wait. On a day with nothing to say there is none.

type Needs = EphemerisServices & Pick<Services, "telemetryOf" | "log" | "receipts">;

/** Each is given the time since the last digest. */
const SOURCES: ((services: Needs, span: Span) => Promise<DigestSection[]>)[] = [
  async (services) => [describeWatchList(await listOpenIncidents(services.logs), services.now())],
  surveyTelemetry,
  listInfoAlerts,
  surveyEphemerides,
  listRotaGaps,
];

const POSTED_AT = 8 * HOUR;
const MAX_MISSED_DAYS = 7;

export const nextDigestAt = (now: Instant): Instant =>
  (Math.floor((now - POSTED_AT) / DAY) + 1) * DAY + POSTED_AT;

export const lastDigestAt = (now: Instant): Instant => nextDigestAt(now) - DAY;

export const digestKey = (dueAt: Instant): string => `daily-digest/${dueAt}`;

const receiptOf = (dueAt: Instant): string => `daily-digest:${dueAt}`;

/** A digest that was missed, because the bot was down, is made up for by the next. */
async function findLastDigest({ receipts }: Needs, dueAt: Instant): Promise<Instant> {
  const earliest = dueAt - MAX_MISSED_DAYS * DAY;
  for (let at = dueAt; at > earliest; at -= DAY) if (await receipts.find(receiptOf(at))) return at;
  return earliest;
}

export async function postDailyDigest(services: Needs, _: string, poster: Poster): Promise<Instant> {
  const to = lastDigestAt(services.now());
  const from = await findLastDigest(services, to);
  if (from < to) {
    const all = await Promise.all(SOURCES.map((source) => source(services, { from, to })));
    const sections = all.flat().filter(({ lines }) => lines.length > 0);
    if (sections.length > 0) await poster.show(digestKey(to), dailyDigestMessage(sections), { edit: false });
    await services.receipts.save(receiptOf(to), "done");
  }
  return to + DAY;
}
