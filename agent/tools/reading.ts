import { z } from "zod";
import { coastingPressures, hourly, pressureTrend } from "../../physics/subsystems/leak.ts";
import { averaged, mean, type Series } from "../../physics/telemetry/series.ts";
import { fitSharedSlope, type Trend } from "../../physics/telemetry/trend.ts";
import { DAY, HOUR, MINUTE, type Span } from "../../physics/time.ts";
import { acceptedDefects } from "../../policy/anomaly/defects.ts";
import { detectorsFor } from "../../policy/anomaly/detectors/run-detectors.ts";
import { formatUtc } from "../../policy/figures.ts";
import { withUnit } from "../../policy/fleet/as-built.ts";
import {
  type BuildRecord,
  NO_RECORD,
  type Nonconformance,
  partName,
  rowWithId,
  sameId,
} from "../../policy/fleet/record/tables.ts";
import { describeDeparture } from "../../policy/fleet/record/wording.ts";
import type { Vehicle } from "../../policy/fleet/vehicle.ts";
import { normalised } from "../trust/normalise.ts";
import { commandPathLines, noteLines, optionLines } from "./situation.ts";
import { defineTool, type Lines, type Tool, type ToolContext } from "./tool.ts";

const NOTHING = z.object({});
const MOST_ROWS = 20;

const WINDOWS = { last_hours: 6 * HOUR, last_day: DAY, last_week: 7 * DAY };

/** A field's name ends in its unit. */
const UNITS = { Psia: "psi", TempC: "°C", Pct: "%", W: "W", Deg: "°" };
const unitOf = (field: string): string =>
  Object.entries(UNITS).find(([end]) => field.endsWith(end))?.[1] ?? "";

const LEAST_FREEDOM = 3;

/** The tank's pressure gets the leak detector's own fit, which allows for temperature and burns. */
async function trendOf(
  { history }: ToolContext,
  { tank, massKg, orbitMin }: Vehicle,
  field: string,
  span: Span,
  series: Series,
): Promise<Trend | undefined> {
  if (tank && field === "tankPressurePsia") {
    const [tempC, lastBurnAt] = await Promise.all([history("tankTempC", span), history("lastBurnAt", span)]);
    const stretches = coastingPressures({ ...tank, massKg }, { pressurePsia: series, tempC, lastBurnAt });
    return pressureTrend(hourly(stretches), span, LEAST_FREEDOM);
  }
  // Most readings swing with the orbit. The first and last means are of part of one, and would tilt the line.
  const means = orbitMin ? averaged(series, orbitMin * MINUTE).slice(1, -1) : series;
  return fitSharedSlope([means.map(({ at, value }) => ({ x: at / DAY, y: value }))], LEAST_FREEDOM);
}

function trendLine(trend: Trend | undefined, unit: string): string {
  if (!trend) return "There is too little to fit a trend to.";
  if (Math.abs(trend.slope) <= 3 * trend.error) return "No trend stands out from the noise.";
  return `Fitted trend: it ${trend.slope < 0 ? "falls" : "rises"} ${withUnit(Math.abs(Number(trend.slope.toPrecision(2))), unit)} a day.`;
}

function telemetry(toolContext: ToolContext, vehicle: Vehicle): Tool[] {
  const { now } = toolContext.context;
  const fields = [
    ...detectorsFor(vehicle).flatMap(({ needs }) => needs),
    ...(vehicle.heater ? ["bedTempC"] : []),
  ].filter((field) => !field.endsWith("At"));
  const parameters = z.object({
    field: z.enum(fields),
    window: z.enum(["last_hours", "last_day", "last_week"]),
  });
  const read = defineTool(
    "read_telemetry",
    "One telemetry field: its range and its fitted trend.",
    parameters,
    async ({ field, window }) => {
      const span = { from: now - WINDOWS[window], to: now };
      const series = await toolContext.history(field, span);
      const values = series.map(({ value }) => value).sort((a, b) => a - b);
      const last = series.at(-1);
      if (!last) return [`There is no telemetry for ${field}, so its state is unknown.`];
      const shown = (value = 0) => withUnit(value, unitOf(field));
      return [
        `${field}: ${shown(last.value)} at ${formatUtc(last.at, now)}. Over ${WINDOWS[window] / HOUR} h: least ${shown(values[0])}, most ${shown(values.at(-1))}, mean ${shown(mean(values))}.`,
        trendLine(await trendOf(toolContext, vehicle, field, span, series), unitOf(field)),
      ];
    },
  );
  return fields.length > 0 ? [read] : [];
}

function defectLine(record: BuildRecord, defect: Nonconformance): string {
  const { id, part, summary, disposition, operationsTold } = defect;
  const told = operationsTold === false ? " Operations was never told." : "";
  return `${id} on ${part} (${partName(record, part)}): ${summary}. ${describeDeparture(record, defect) ?? "No value"}. Disposition: ${disposition}.${told}`;
}

/** A part by its id, by its name, or by the id of one of its records. */
export function partCalled(record: BuildRecord, given: string): BuildRecord["parts"][number] | undefined {
  const asked = normalised(given).toLowerCase();
  const owner = rowWithId([...record.nonconformances, ...record.tests, ...record.requirements], asked)?.part;
  return (
    rowWithId(record.parts, owner ?? asked) ??
    record.parts.find(({ name }) => name.toLowerCase().includes(asked))
  );
}

/** Part numbers of one assembly share what comes before their last run of digits. */
const assemblyOf = (partId: string): string => partId.replace(/[-_.]?\d+\D*$/, "").toLowerCase();

function partLines(vehicle: Vehicle, record: BuildRecord, part: BuildRecord["parts"][number]): Lines {
  const own = <Row extends { part: string }>(rows: Row[]) =>
    rows.filter((row) => sameId(row.part, part.id)).slice(0, MOST_ROWS);
  const effects = acceptedDefects(vehicle);
  const siblings = record.nonconformances.filter(
    (one) => !sameId(one.part, part.id) && assemblyOf(one.part) === assemblyOf(part.id),
  );
  return [
    `Part ${part.id}: ${part.name}.`,
    ...own(record.nonconformances).flatMap((one) => [
      defectLine(record, one),
      rowWithId(effects, one.id)?.effect,
    ]),
    ...own(record.tests).map(({ id, name, result }) => `${id}, ${name}: ${result}.`),
    ...own(record.requirements).flatMap(({ id: wanted, quantity }) =>
      record.measurements
        .filter(({ requirement }) => sameId(requirement, wanted))
        .slice(0, MOST_ROWS)
        .map(
          ({ id, measured, unit, article }) =>
            `${id} against ${wanted}: ${quantity} ${withUnit(measured, unit)} (${article}).`,
        ),
    ),
    ...siblings.slice(0, MOST_ROWS).map((one) => `Sibling part: ${defectLine(record, one)}`),
  ];
}

function buildRecord(vehicle: Vehicle): Tool[] {
  const { record = NO_RECORD } = vehicle;
  const parts = record.parts.slice(0, 2 * MOST_ROWS).map(({ name }) => name);
  const read = defineTool(
    "read_build_record",
    `A part's tests, nonconformances and dispositions, and its siblings' nonconformances. Parts include: ${parts.join("; ")}.`,
    z.object({
      part: z.string().trim().min(2).describe("A part's name or id, or the id of one of its records"),
    }),
    ({ part: given }) => {
      const part = partCalled(record, given);
      return part
        ? partLines(vehicle, record, part)
        : { rejected: `There is no such part. Parts include: ${parts.join("; ")}.` };
    },
  );
  return parts.length > 0 ? [read] : [];
}

/** The tools that only look, as far as they apply to this incident. */
export function readingTools(toolContext: ToolContext): Tool[] {
  const { context } = toolContext;
  const { vehicle, incident } = context;
  const options = defineTool(
    "read_options",
    "The burns that the planner verified, with their deadlines.",
    NOTHING,
    () => optionLines(toolContext),
  );
  return [
    defineTool("read_mission_notes", "The operators' free-text constraints.", NOTHING, () =>
      noteLines(context),
    ),
    defineTool(
      "read_rota_and_link",
      "Who is on call when, how commands reach the vehicle, and its schedule.",
      NOTHING,
      () => commandPathLines(toolContext),
    ),
    ...(incident.approach ? [options] : []),
    ...(vehicle ? [...buildRecord(vehicle), ...telemetry(toolContext, vehicle)] : []),
  ];
}
