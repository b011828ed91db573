import type { FastifyPluginAsync } from "fastify";
import { z } from "zod";
import { DAY, type Instant } from "../../physics/time.ts";
import { instant } from "../../policy/fleet/fields.ts";
import { type Archive, buildReport, loadRecord } from "../archive.ts";
import type { Services } from "../ports/services.ts";
import { EXPORT_FORMAT_NAMES, EXPORT_FORMATS } from "../views/record/export.ts";
import { withIsoTimes } from "../views/record/incident-json.ts";
import { DEFINITIONS, measuresOf, reportCsv } from "../views/record/report.ts";
import { vehiclesCsv } from "../views/record/vehicle-totals.ts";
import { sendProblem } from "./problem.ts";

/** What the export, report and audit routes read. They need only the store, and no running bot. */
interface Records extends Archive, Pick<Services, "audit"> {
  now(): Instant;
}

/** The parameters of a route about one incident. */
export const named = z.object({ id: z.string().regex(/^\P{C}+$/u) });

const exporting = z.object({ format: z.enum(EXPORT_FORMAT_NAMES).default("md") });

const reporting = z
  .object({
    from: instant.optional(),
    to: instant.optional(),
    format: z.enum(["json", "csv", "vehicles-csv"]).default("json"),
  })
  .refine(({ from, to }) => !from || !to || from < to, "from must be earlier than to");

const auditing = z.object({
  head: z
    .string()
    .regex(/^[0-9a-f]{64}$/, "expected the 64 digits of a summary's head")
    .optional(),
});

/** Exports, the report and the audit. */
export const recordRoutes =
  (records: () => Records): FastifyPluginAsync =>
  async (app) => {
    app.get("/incidents/:id/export", async ({ params, query }, reply) => {
      const [{ id }, { format }] = [named.parse(params), exporting.parse(query)];
      const record = await loadRecord(records(), await records().logs.spellId(id));
      if (!record) return sendProblem(reply, 404, "There is no such incident.");
      const { type, write } = EXPORT_FORMATS[format];
      return reply.type(`${type}; charset=utf-8`).send(write(record));
    });

    app.get("/report", async ({ query }, reply) => {
      const { from, to = records().now() + 1, format } = reporting.parse(query);
      const report = await buildReport(records(), { from: from ?? to - 7 * DAY, to });
      if (format === "csv") return reply.type("text/csv; charset=utf-8").send(reportCsv(report));
      if (format === "vehicles-csv")
        return reply.type("text/csv; charset=utf-8").send(vehiclesCsv(report.vehicles));
      return withIsoTimes({
        ...report,
        measures: Object.fromEntries(measuresOf(report)),
        definitions: DEFINITIONS,
      });
    });

    app.get("/audit", ({ query }) => records().audit(auditing.parse(query).head));
  };
