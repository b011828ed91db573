import type { App, BlockButtonAction } from "@slack/bolt";
import { z } from "zod";
import { isListed } from "../../policy/fleet/fleet.ts";
import { type Archive, buildReport } from "../archive.ts";
import type { Services } from "../ports/services.ts";
import { type PeriodReport, POST_REPORT, reportCsv, reportMessage } from "../views/record/report.ts";
import { vehiclesCsv } from "../views/record/vehicle-totals.ts";
import { messageOf } from "../views/text.ts";
import type { FileToShare, Poster } from "./posting/poster.ts";
import { replyPrivately } from "./private-replies.ts";

type Needs = Archive & Pick<Services, "fleet" | "physics" | "log">;

/** What goes in a report's thread. The tables are worth having without the chart. */
export async function makeReportFiles(
  { physics, log }: Pick<Needs, "physics" | "log">,
  report: PeriodReport,
): Promise<FileToShare[]> {
  const { from, to, vehicles } = report;
  const chart = await physics
    .chart({ kind: "report", from, to, vehicles })
    .catch((error: unknown) => log.error({ err: error }, "a report's chart could not be drawn"));
  return [
    ...(chart ? [{ ending: "png", title: "Delta-v and messages for each vehicle", contents: chart }] : []),
    { ending: "vehicles.csv", title: "A row for each vehicle", contents: vehiclesCsv(vehicles) },
    { ending: "csv", title: "A row for each incident", contents: reportCsv(report) },
  ];
}

const period = z.object({ from: z.number(), to: z.number() });

/** Slack cannot show a file to one person alone, so the private report has a button that posts it with its chart. */
export function listenToReports(app: App, services: Needs, poster: Poster): void {
  app.action<BlockButtonAction>(POST_REPORT, async ({ ack, action, body, client }) => {
    await ack();
    const asker = { user: body.user.id, channel: services.fleet.channel };
    if (!isListed(services.fleet, asker.user))
      return replyPrivately(
        client,
        asker,
        messageOf(["Only the people listed in the fleet can post a report."]),
      );
    const span = period.parse(JSON.parse(action.value ?? "null"));
    const report = await buildReport(services, span);
    const key = `report/${span.from}-${span.to}`;
    const posted = await poster.show(key, reportMessage(report), { edit: false });
    await poster.share(`${key}/files`, posted, () => makeReportFiles(services, report));
  });
}
