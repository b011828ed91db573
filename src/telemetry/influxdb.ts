import { z } from "zod";
import type { Series } from "../../physics/telemetry/series.ts";
import { DAY, iso, type Span } from "../../physics/time.ts";
import { declaredSource, fillVehicle } from "../../policy/fleet/channels.ts";
import type { TelemetryChoice } from "../../policy/fleet/telemetry.ts";
import type { Vehicle } from "../../policy/fleet/vehicle.ts";
import { exchange, oneLine } from "../links/exchange.ts";
import type { ServerSettings } from "../links/settings.ts";
import { lastOfEach, splitSpan, type TelemetryDatabase } from "./database.ts";

// InfluxQL over /query, which versions 1, 2 and 3 all serve. Its own downsampling would date each value by its
// bucket, so points are read as they are stored and thinned here.

const PAGE_POINTS = 50_000;

/** Of one channel in one day: over twenty points a second. */
const MOST_PAGES = 40;

const results = z.object({
  results: z.array(
    z.object({
      error: z.string().optional(),
      series: z
        .array(
          z.object({
            tags: z.record(z.string(), z.string()).default({}),
            columns: z.array(z.string()),
            values: z.array(z.array(z.unknown())).default([]),
            partial: z.boolean().default(false),
          }),
        )
        .default([]),
    }),
  ),
});

const numeric = z.union([
  z.number(),
  z.boolean().transform(Number),
  z.iso.datetime({ offset: true }).transform(Date.parse),
]);

const escapeText = (text: string, quote: string): string =>
  text.replaceAll("\\", "\\\\").replaceAll(quote, `\\${quote}`).replaceAll("\n", "\\n");
const quoteName = (name: string): string => `"${escapeText(name, '"')}"`;
const quoteText = (text: string): string => `'${escapeText(text, "'")}'`;

const QUOTED = /'(?:[^'\\\n]|\\.)*'|"(?:[^"\\\n]|\\.)*"/g;

/** What a team's query may not hold outside its quotes, each with the reason. */
const REFUSED: [RegExp, string][] = [
  [/['"]/, "has a quote that is not closed"],
  [/;|--|\/\*/, "must be one statement, without comments"],
  [/[=!]~|\bfrom\s*\//i, "must name its series, without regular expressions"],
  [/\binto\b/i, "must not write, as INTO does"],
  [/\bfill\s*\((?!\s*(none|null)\s*\))/i, "must not fill gaps, which would look like fresh readings"],
  [/\b(limit|offset|order)\b/i, "must leave LIMIT, OFFSET and ORDER BY to Gonogo"],
  [/\{(vehicle|catalogId)\}/, "must have the vehicle in quotes, as in sat = '{vehicle}'"],
];

/** A team's own SELECT, made fit to be a subquery. */
function checkSelect(source: string, vehicle: Vehicle): string {
  const select = source.replace(/;$/, "");
  const bare = select.replace(QUOTED, " ");
  const refused = REFUSED.find(([pattern]) => pattern.test(bare));
  if (refused) throw new Error(`the query ${refused[1]}`);
  let depth = 0;
  for (const [bracket] of bare.matchAll(/[()]/g)) if (depth >= 0) depth += bracket === "(" ? 1 : -1;
  if (depth !== 0) throw new Error("the query's brackets do not match");
  return select.replace(QUOTED, (quoted) =>
    fillVehicle(quoted, vehicle, (value) => escapeText(value, quoted.charAt(0))),
  );
}

/** Several series could be several wheels or vehicles. */
function refuseSeveralSeries(tagSets: Record<string, string>[]): void {
  const differing = [...new Set(tagSets.flatMap(Object.keys))].filter((tag) =>
    tagSets.some((tags) => (tags[tag] ?? "") !== (tagSets[0]?.[tag] ?? "")),
  );
  if (differing.length > 0)
    throw new Error(oneLine(`it matches several series, which differ in ${differing.join(", ")}`));
}

export function influxDatabase(
  vehicle: Vehicle,
  { database, retentionPolicy, measurement, tags }: TelemetryChoice<"influxdb">,
  { url, headers }: ServerSettings,
): TelemetryDatabase {
  const fill = (text: string) => fillVehicle(text, vehicle);

  async function ask(q: string) {
    const query = new URLSearchParams({ db: fill(database), q, epoch: "ms" });
    if (retentionPolicy) query.set("rp", retentionPolicy);
    const reply = await exchange({ peer: "InfluxDB", url: `${url}/query?${query}`, headers, reply: results });
    const { error, series = [] } = reply.results[0] ?? {};
    if (error) throw new Error(`InfluxDB answered: ${oneLine(error)}`);
    return series;
  }

  /** The query for a channel's points that meet a condition on their time. */
  function select(channel: string, when: string): string {
    const source = declaredSource(vehicle, channel);
    if (source && /^select\s/i.test(source))
      return `SELECT * FROM (${checkSelect(source, vehicle)}) WHERE ${when}`;
    const name = source ?? channel;
    const [, from = measurement, field = name] =
      (measurement ? undefined : /^([^.]+)\.(.+)$/.exec(name)) ?? [];
    if (!from) throw new Error("it needs a source such as measurement.field, or telemetry.measurement");
    const matches = Object.entries(tags).map(
      ([tag, value]) => `${quoteName(tag)} = ${quoteText(fill(value))}`,
    );
    return `SELECT ${quoteName(fill(field))} FROM ${quoteName(fill(from))} WHERE ${[...matches, when].join(" AND ")} GROUP BY *`;
  }

  /** Up to a page of one channel's points. */
  async function readPage(channel: string, { from, to }: Span) {
    const when = `time >= ${quoteText(iso(from))} AND time < ${quoteText(iso(to))}`;
    const all = await ask(`${select(channel, when)} LIMIT ${PAGE_POINTS}`);
    const { columns = [], values = [], partial = false } = all[0] ?? {};
    if (columns.length > 2)
      throw new Error(oneLine(`the query must give one column, not ${columns.slice(1).join(", ")}`));
    const samples = values.flatMap(([at, value]) => {
      const parsed = numeric.safeParse(value);
      return parsed.success ? { at: Number(at), value: parsed.data } : [];
    });
    if (
      samples.some(
        ({ at, value }, index) => at === samples[index - 1]?.at && value !== samples[index - 1]?.value,
      )
    )
      throw new Error("it has several values at one time, so it matches several series");
    // A server may have a row limit of its own.
    const next = partial || values.length === PAGE_POINTS ? Number(values.at(-1)?.[0]) + 1 : to;
    return { samples, next, tagSets: all.map((one) => one.tags) };
  }

  return {
    queryOf: (channel) => `${fill(database)}: ${select(channel, "true")}`,

    async read(channel, { from, to }, stepMs) {
      const pages: Series[] = [];
      const tagSets: Record<string, string>[] = [];
      // Version 3 refuses a query that spans more than about three days.
      for (const day of splitSpan({ from, to: to + 1 }, DAY)) {
        for (let count = 0, next = day.from; next < day.to; count += 1) {
          if (count === MOST_PAGES)
            throw new Error(`it has more than the limit of ${MOST_PAGES * PAGE_POINTS} points in a day`);
          const page = await readPage(channel, { from: next, to: day.to });
          tagSets.push(...page.tagSets);
          refuseSeveralSeries(tagSets);
          pages.push(lastOfEach(page.samples, stepMs));
          next = page.next;
        }
      }
      return lastOfEach(pages.flat(), stepMs);
    },

    async ping() {
      if ((await ask("SHOW MEASUREMENTS LIMIT 1")).length === 0)
        throw new Error(`InfluxDB has nothing in a database named ${fill(database)}`);
      return "InfluxDB answers queries";
    },
  };
}
