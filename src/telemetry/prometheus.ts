import { z } from "zod";
import type { Series } from "../../physics/telemetry/series.ts";
import { HOUR, type Instant, MINUTE, SECOND, type Span } from "../../physics/time.ts";
import { declaredSource } from "../../policy/fleet/channels.ts";
import type { TelemetryChoice } from "../../policy/fleet/telemetry.ts";
import type { Vehicle } from "../../policy/fleet/vehicle.ts";
import { MOST_SKEW } from "../clock/steady.ts";
import { exchange, oneLine } from "../links/exchange.ts";
import type { ServerSettings } from "../links/settings.ts";
import { splitSpan, type TelemetryDatabase } from "./database.ts";
import { type PromExpression, parsePromql } from "./promql.ts";

// Prometheus dates a result by when it was evaluated, and a scraped sample by when it was scraped. Neither says when
// the vehicle measured it, so each query also asks for what does. docs/telemetry.md has the rules.

/** Prometheus allows 11,000. */
const POINTS_PER_QUERY = 2000;

/** How far before a span to look for the value that a scraped one may only repeat. */
const LOOK_BEFORE = HOUR;

/** The label that tells apart the parts of one query's result. */
const PART = "gonogo_part";

/** A restarted exporter goes on with the same channel under new values of these. */
const PASSING_LABELS = ["instance", "pod"];

/** These series are stamped by each scrape: the first of a target, the second of a group in a Pushgateway. */
const SCRAPE_TIMES = "max by (job, instance) (timestamp(up) or timestamp(push_time_seconds))";

const matrix = z.object({
  data: z.object({
    result: z.array(
      z.object({
        metric: z.record(z.string(), z.string()),
        values: z.array(z.tuple([z.number(), z.string()])).default([]),
      }),
    ),
  }),
});

type PromSeries = z.infer<typeof matrix>["data"]["result"][number];

/** What one evaluation gave. */
interface Evaluation {
  value: number;
  /** The oldest timestamp among the samples that it read. */
  stampedAt: Instant;
  /** That timestamp is Prometheus's own, and is renewed whether or not the vehicle was heard. */
  restamped: boolean;
  generatedAt?: Instant;
}

const toMs = (seconds: number): Instant => Math.round(seconds * SECOND);

/** One query for all the parts, so that a scrape cannot land between a value and its time. */
function joinParts({ text, selectors }: PromExpression, generatedAt: string | undefined): string {
  const scraped = selectors.map(
    (one) => `count(timestamp(${one}) == on (job, instance) group_left () ${SCRAPE_TIMES})`,
  );
  const parts = [
    ["value", text],
    ["scraped", scraped.join(" or ")],
    ...selectors.map((one, index) => [`stamp${index}`, `min(timestamp(${one}))`]),
    ...(generatedAt ? [["generated", generatedAt]] : []),
  ];
  // The line break ends any comment in the team's query.
  return parts.map(([name, part]) => `label_replace((${part}\n), "${PART}", "${name}", "", "")`).join(" or ");
}

/** One part's values by evaluation time. Several series could be several wheels or vehicles, so they are refused. */
function readPart(result: PromSeries[], part: string): Map<number, number> {
  const all = result.filter(({ metric }) => metric[PART] === part);
  const points = all.flatMap(({ values }) => values);
  const values = new Map(points.map(([at, value]) => [at, Number(value)]));
  const differing = [...new Set(all.flatMap(({ metric }) => Object.keys(metric)))].filter((label) =>
    all.some(({ metric }) => metric[label] !== all[0]?.metric[label]),
  );
  if (values.size < points.length || differing.some((label) => !PASSING_LABELS.includes(label))) {
    const query = part === "value" ? "the query" : "telemetry.generatedAt";
    throw new Error(oneLine(`${query} matches several series, which differ in ${differing.join(", ")}`));
  }
  return values;
}

function readEvaluations(result: PromSeries[], { selectors }: PromExpression): Evaluation[] {
  const [scraped, generated] = [readPart(result, "scraped"), readPart(result, "generated")];
  const stamps = selectors.map((_, index) => readPart(result, `stamp${index}`));
  // By convention only a recording rule has a colon in its name.
  const recorded = selectors.some((one) => /^\w*:/.test(one));
  return [...readPart(result, "value")]
    .sort(([a], [b]) => a - b)
    .flatMap(([at, value]) => {
      const times = stamps.flatMap((stamp) => stamp.get(at) ?? []);
      if (times.length === 0 || !Number.isFinite(value)) return [];
      const generatedS = generated.get(at);
      return {
        value,
        stampedAt: toMs(Math.min(...times)),
        restamped: recorded || scraped.has(at),
        generatedAt: generatedS !== undefined && Number.isFinite(generatedS) ? toMs(generatedS) : undefined,
      };
    });
}

/** When a value was generated, or undefined if nothing shows that it is newer than the one before. */
function trueTime(
  one: Evaluation,
  before: Evaluation | undefined,
  hasPacketTimes: boolean,
): Instant | undefined {
  if (!one.restamped) return one.stampedAt;
  if (hasPacketTimes && one.generatedAt === undefined) return undefined;
  // Two clocks are involved, and nothing is generated after it is scraped.
  if (one.generatedAt !== undefined && one.generatedAt !== before?.generatedAt)
    return one.generatedAt > one.stampedAt + MOST_SKEW ? undefined : Math.min(one.generatedAt, one.stampedAt);
  return one.value === before?.value ? undefined : one.stampedAt;
}

export function prometheusDatabase(
  vehicle: Vehicle,
  choice: TelemetryChoice<"prometheus">,
  { url, headers }: ServerSettings,
): TelemetryDatabase {
  const ask = <Reply>(path: string, form: Record<string, string>, reply: z.ZodType<Reply>) =>
    exchange({
      peer: "Prometheus",
      url: `${url}/api/v1/${path}`,
      headers: { ...headers, "content-type": "application/x-www-form-urlencoded" },
      body: String(new URLSearchParams(form)),
      reply,
    });

  const expressionOf = (channel: string): PromExpression =>
    parsePromql(declaredSource(vehicle, channel) ?? `{__name__=${JSON.stringify(channel)}}`, vehicle);

  function packetTimeQuery(): string | undefined {
    try {
      return choice.generatedAt && parsePromql(choice.generatedAt, vehicle).text;
    } catch (error) {
      throw new Error(`telemetry.generatedAt: ${(error as Error).message}`);
    }
  }

  /** Evaluates a channel at every step back from the span's end. */
  async function evaluate(channel: string, span: Span, stepMs: number): Promise<Evaluation[]> {
    const expression = expressionOf(channel);
    const query = joinParts(expression, packetTimeQuery());
    const from = span.to - Math.ceil((span.to - span.from) / stepMs) * stepMs - stepMs;
    const result: PromSeries[][] = [];
    for (const piece of splitSpan({ from, to: span.to }, POINTS_PER_QUERY * stepMs)) {
      const [start, end, step] = [(piece.from + stepMs) / SECOND, piece.to / SECOND, stepMs / SECOND];
      const { data } = await ask(
        "query_range",
        { query, start: `${start}`, end: `${end}`, step: `${step}` },
        matrix,
      );
      result.push(data.result);
    }
    return readEvaluations(result.flat(), expression);
  }

  return {
    queryOf: (channel) => joinParts(expressionOf(channel), packetTimeQuery()),

    async read(channel, { from, to }, stepMs) {
      const evaluations = await evaluate(channel, { from: from - LOOK_BEFORE, to }, stepMs);
      const samples = new Map<Instant, Series[number]>();
      for (const [index, one] of evaluations.entries()) {
        const at = trueTime(one, evaluations[index - 1], !!choice.generatedAt);
        if (at !== undefined && from <= at && !samples.has(at)) samples.set(at, { at, value: one.value });
      }
      return [...samples.values()].sort((a, b) => a.at - b.at);
    },

    ping: () => ask("query", { query: "vector(1)" }, matrix).then(() => "Prometheus answers queries"),

    async checkTimes(channel, span) {
      const newest = (await evaluate(channel, span, MINUTE)).at(-1);
      if (!newest?.restamped) return;
      if (!choice.generatedAt)
        throw new Error(
          "it is scraped without a time of its own, so it looks stale unless it changes. Set telemetry.generatedAt",
        );
      if (newest.generatedAt === undefined) throw new Error("telemetry.generatedAt gives no value");
      if (newest.generatedAt > newest.stampedAt + MOST_SKEW)
        throw new Error("telemetry.generatedAt is in the future. It must be in seconds since 1970");
    },
  };
}
