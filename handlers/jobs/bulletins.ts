import { DAY, HOUR, type Instant, MINUTE } from "../../physics/time.ts";
import { governingAssessment } from "../../policy/conjunction/approach.ts";
import { isCalm } from "../../policy/conjunction/assessment.ts";
import { type Incident, liveSequence } from "../../policy/incident/incident.ts";
import { shiftsDuring } from "../../policy/rota/rota.ts";
import { buildReport } from "../archive.ts";
import { type OverviewServices, writeHandover } from "../overview.ts";
import { listOpenIncidents } from "../ports/logs.ts";
import type { Services } from "../ports/services.ts";
import type { Poster } from "../slack/posting/poster.ts";
import { makeReportFiles } from "../slack/reports.ts";
import { reportMessage } from "../views/record/report.ts";
import { lastDigestAt } from "./posting/daily-digest.ts";
import { postQuietly } from "./posting/quiet-channel.ts";

// Scheduled posts: the handover and the weekly report.

type Needs = OverviewServices &
  Pick<Services, "physics" | "log" | "rules" | "posts" | "pictures" | "fleets" | "receipts">;

const WEEK = 7 * DAY;
const FIRST_MONDAY = 4 * DAY;
const REPORT_HOUR = 8 * HOUR;

/** Anything with a card but a calm approach. While one is open, the handover is posted in the channel. */
function isWorthHandingOver(incident: Incident): boolean {
  const warning = governingAssessment(incident);
  return incident.announced && (!warning || !isCalm(warning) || !!liveSequence(incident));
}

/** Posts the handover when the person on call changes. One that is over an hour late is of no use. */
export async function postHandover(services: Needs, _: string, poster: Poster): Promise<Instant | undefined> {
  const { rota } = services.fleet;
  if (!rota) return undefined;
  const now = services.now();
  const shifts = shiftsDuring(rota, { from: now - WEEK, to: now + WEEK });
  const changes = shifts.filter(({ person }, index) => index > 0 && person !== shifts[index - 1]?.person);
  const change = changes.findLast(({ from }) => now - HOUR < from && from <= now);
  if (change) {
    // A handover at the hour of the digest waits for it, to go in its thread.
    const afterDigest = lastDigestAt(now) + MINUTE;
    if (now < afterDigest) return afterDigest;
    const [key, message] = [`handover/${change.from}`, await writeHandover(services, poster)];
    if ((await listOpenIncidents(services.logs)).some(isWorthHandingOver))
      await poster.show(key, message, { edit: false });
    else await postQuietly(services, poster, { key, message, prefers: "thread" });
  }
  return changes.find(({ from }) => from > now)?.from ?? now + WEEK;
}

/** Posts the report on the week before, each Monday morning. */
export async function postWeeklyReport(
  services: Needs,
  _: string,
  poster: Poster,
): Promise<Instant | undefined> {
  if (!services.fleet.weeklyReport) return undefined;
  const monday = Math.floor((services.now() - REPORT_HOUR - FIRST_MONDAY) / WEEK) * WEEK + FIRST_MONDAY;
  if (services.now() < monday + REPORT_HOUR + DAY) {
    const report = await buildReport(services, { from: monday - WEEK, to: monday });
    const posted = await postQuietly(services, poster, {
      key: `report/${monday}`,
      message: reportMessage(report),
      prefers: "channel",
    });
    await poster.share(`report/${monday}/rows`, posted, () => makeReportFiles(services, report));
  }
  return monday + WEEK + REPORT_HOUR;
}
