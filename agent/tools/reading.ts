import { z } from "zod";
import { averageByHour, coastingPressures, pressureTrend } from "../../physics/subsystems/leak.ts";
import { averaged, mean, type Series } from "../../physics/telemetry/series.ts";
import { fitSharedSlope, type Trend } from "../../physics/telemetry/trend.ts";
import { DAY, HOUR, MINUTE, type Span } from "../../physics/time.ts";
import { approachOf } from "../../policy/conjunction/approach.ts";
import { withUnit } from "../../policy/fleet/as-built.ts";
import { channelsOf, findChannel } from "../../policy/fleet/channels.ts";
import { type BuildRecord, NO_RECORD, rowWithId } from "../../policy/fleet/record/tables.ts";
import type { Vehicle } from "../../policy/fleet/vehicle.ts";
import { describeReading } from "../facts/channels.ts";
import { optionFacts } from "../facts/decision.ts";
import { eventFact, vehicleFact } from "../facts/fact.ts";
import { commandPathFacts, noteFacts, partFacts } from "../facts/vehicle.ts";
import { normalise } from "../prose/normalise.ts";
import { findChannelsAskedFor } from "../questions/channel-names.ts";
import { evidenceTools } from "./evidence.ts";
import { defineTool, NO_ARGUMENTS, type Tool, type ToolContext } from "./tool.ts";

const MOST_PARTS_LISTED = 40;
const MOST_CHANNELS_LISTED = 40;

const WINDOWS = { last_hours: 6 * HOUR, last_day: DAY, last_week: 7 * DAY };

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
    return pressureTrend(averageByHour(stretches), span, LEAST_FREEDOM);
  }
  // Most readings swing with the orbit. The first and last means are of part of one, and would tilt the line.
  const means = orbitMin ? averaged(series, orbitMin * MINUTE).slice(1, -1) : series;
  return fitSharedSlope([means.map(({ at, value }) => ({ x: at / DAY, y: value }))], LEAST_FREEDOM);
}

function describeTrend(trend: Trend | undefined, unit: string): string {
  if (!trend) return "too few samples to fit one";
  if (Math.abs(trend.slope) <= 3 * trend.error) return "none stands out from the noise";
  return `it ${trend.slope < 0 ? "falls" : "rises"} ${withUnit(Math.abs(Number(trend.slope.toPrecision(2))), unit)} a day`;
}

function telemetry(toolContext: ToolContext, vehicle: Vehicle): Tool[] {
  const { now } = toolContext.context;
  const channels = channelsOf(vehicle).filter(({ time }) => !time);
  const names = channels.slice(0, MOST_CHANNELS_LISTED).map(({ name }) => name);
  const parameters = z.object({
    field:
      channels.length > names.length
        ? z.string().describe("A channel's name, or what it measures")
        : z.enum(names),
    window: z.enum(["last_hours", "last_day", "last_week"]),
  });
  const read = defineTool(
    "read_telemetry",
    "Any telemetry channel: its latest value, limits, range and fitted trend.",
    parameters,
    async ({ field: given, window }) => {
      const match = findChannelsAskedFor(given, channels);
      const channel =
        findChannel(vehicle, given) ??
        (match?.exact && match.channels.length === 1 ? match.channels[0] : undefined);
      if (!channel) {
        const nearest = match?.channels.slice(0, MOST_CHANNELS_LISTED).map(({ name }) => name) ?? names;
        return { rejected: `Name one channel, such as: ${nearest.join(", ")}.` };
      }
      const { name: field, unit } = channel;
      const span = { from: now - WINDOWS[window], to: now };
      const series = await toolContext.history(field, span);
      const values = series.map(({ value }) => value).sort((a, b) => a - b);
      const last = series.at(-1);
      const [id, label] = [`${field}_${window}`, `${channel.says} over the last ${WINDOWS[window] / HOUR} h`];
      if (!last) return [eventFact(id, label, "no telemetry, so it is unknown")];
      const shown = (value = 0) => withUnit(value, unit);
      const range = `least ${shown(values[0])}, most ${shown(values.at(-1))}, mean ${shown(mean(values))}`;
      const trend = await trendOf(toolContext, vehicle, field, span, series);
      return [
        eventFact(id, label, `${describeReading(channel, last, now)}; ${range}`),
        eventFact(`${id}_trend`, `Trend of ${label}`, describeTrend(trend, unit)),
      ];
    },
  );
  return channels.length > 0 ? [read] : [];
}

/** A part by its id, by its name, or by the id of one of its records. */
export function partCalled(record: BuildRecord, given: string): BuildRecord["parts"][number] | undefined {
  const asked = normalise(given).toLowerCase();
  const owner = rowWithId([...record.nonconformances, ...record.tests, ...record.requirements], asked)?.part;
  return (
    rowWithId(record.parts, owner ?? asked) ??
    record.parts.find(({ name }) => name.toLowerCase().includes(asked))
  );
}

function buildRecord(vehicle: Vehicle): Tool[] {
  const { record = NO_RECORD } = vehicle;
  const parts = record.parts.slice(0, MOST_PARTS_LISTED).map(({ name }) => name);
  const read = defineTool(
    "read_build_record",
    `A part's tests, nonconformances and dispositions, and its siblings' nonconformances. Parts include: ${parts.join("; ")}.`,
    z.object({
      part: z.string().trim().min(2).describe("A part's name or id, or the id of one of its records"),
    }),
    ({ part: given }) => {
      const part = partCalled(record, given);
      return part
        ? partFacts(vehicle, part)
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
    NO_ARGUMENTS,
    () => optionFacts(toolContext),
  );
  return [
    defineTool("read_mission_notes", "The operators' free-text constraints.", NO_ARGUMENTS, () => {
      const notes = noteFacts(context);
      return notes.length > 0 ? notes : [vehicleFact("no_notes", "Mission notes", "none")];
    }),
    defineTool(
      "read_rota_and_link",
      "Who is on call when, how commands reach the vehicle, and its schedule.",
      NO_ARGUMENTS,
      async () => commandPathFacts(context, await toolContext.passes()),
    ),
    ...(approachOf(incident) ? [options] : []),
    ...(vehicle
      ? [...buildRecord(vehicle), ...telemetry(toolContext, vehicle), ...evidenceTools(toolContext, vehicle)]
      : []),
  ];
}
