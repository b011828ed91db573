import { DAY, HOUR, type Instant } from "../../physics/time.ts";
import { formatUtc } from "../../policy/figures.ts";
import { gapsDuring } from "../../policy/rota/cover.ts";
import { shiftsDuring } from "../../policy/rota/rota.ts";
import { buildReport } from "../archive.ts";
import { type OverviewServices, writeHandover } from "../overview.ts";
import type { Services } from "../ports/services.ts";
import type { Poster } from "../slack/posting/poster.ts";
import { makeReportFiles } from "../slack/reports.ts";
import { ROTA_GAP } from "../views/notice.ts";
import { reportMessage } from "../views/record/report.ts";

// Scheduled posts: the handover, the weekly report and warnings of gaps in the rota.

type Needs = OverviewServices &
  Pick<Services, "physics" | "log" | "rules" | "notices" | "pictures" | "fleets" | "receipts">;

const WEEK = 7 * DAY;
const FIRST_MONDAY = 4 * DAY;
const REPORT_HOUR = 8 * HOUR;

/** Posts the handover when the person on call changes. One that is over an hour late is of no use. */
export async function postHandover(services: Needs, _: string, poster: Poster): Promise<Instant | undefined> {
  const { rota } = services.fleet;
  if (!rota) return undefined;
  const now = services.now();
  const shifts = shiftsDuring(rota, { from: now - WEEK, to: now + WEEK });
  const changes = shifts.filter(({ person }, index) => index > 0 && person !== shifts[index - 1]?.person);
  const change = changes.findLast(({ from }) => now - HOUR < from && from <= now);
  if (change)
    await poster.show(`handover/${change.from}`, await writeHandover(services, poster), { edit: false });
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
    const posted = await poster.show(`report/${monday}`, reportMessage(report), { edit: false });
    await poster.share(`report/${monday}/rows`, posted, () => makeReportFiles(services, report));
  }
  return monday + WEEK + REPORT_HOUR;
}

/** Once a day, tells the channel of gaps that begin two days ahead, which leaves time to fill them. */
export async function warnOfGaps(services: Needs): Promise<Instant> {
  const now = services.now();
  const today = Math.floor(now / DAY) * DAY;
  const day = { from: today + 2 * DAY, to: today + 3 * DAY };
  const receipt = `gaps:${day.from}`;
  const { rota } = services.fleet;
  const gaps = rota && !(await services.receipts.find(receipt)) ? gapsDuring(rota, day) : [];
  if (gaps.length > 0) {
    const line = gaps.map(({ from, to }) => `${formatUtc(from)} to ${formatUtc(to)}`).join("; ");
    await services.notices.add(ROTA_GAP, line, now);
    await services.receipts.save(receipt, line);
  }
  return today + DAY;
}
