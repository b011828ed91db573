import { z } from "zod";
import type { Series } from "../../../physics/telemetry/series.ts";
import { type Instant, iso, MINUTE, type Span } from "../../../physics/time.ts";
import type { TelemetrySample } from "../../../policy/incident/inputs.ts";
import { frameOf } from "../real-link.ts";
import { archivePath, call, parameterOf, processorPath, time, type Yamcs } from "./api.ts";

/** The most that Yamcs gives at once, unless it is set otherwise. */
const PAGE_SIZE = 1000;

/** A little over a week at one reading a second. A history with more loses its oldest part. */
const MOST_PAGES = 700;

/** The kinds of value that can be read as a number. An enumeration gives its number, and a time its milliseconds. */
export const NUMERIC_TYPES = ["float", "integer", "boolean", "enumeration", "time"];

const figure = z.union([z.number(), z.string(), z.boolean()]).transform(Number).optional();

/** A tagged value has one of these. 64-bit integers, NaN and the infinities come as strings. */
export const taggedValue = z
  .object({
    type: z.string(),
    floatValue: figure,
    doubleValue: figure,
    sint32Value: figure,
    uint32Value: figure,
    sint64Value: figure,
    uint64Value: figure,
    booleanValue: figure,
    stringValue: z.string().optional(),
  })
  .transform(({ type, stringValue, ...figures }) => ({
    type,
    // A timestamp's own number counts leap seconds. Its text is UTC.
    number: type === "TIMESTAMP" ? Date.parse(stringValue ?? "") : (Object.values(figures)[0] ?? Number.NaN),
    text: stringValue,
  }));

const parameterValue = z.object({
  id: z.object({ name: z.string() }).optional(),
  engValue: taggedValue.optional(),
  rawValue: taggedValue.optional(),
  expireMillis: figure,
  generationTime: time.optional(),
  acquisitionStatus: z.string().optional(),
});

type ParameterValue = z.infer<typeof parameterValue>;

/** A reading that was good at its own time, even if it has expired since. */
function sampleOf({ engValue, rawValue, generationTime: at, acquisitionStatus }: ParameterValue): Series {
  // The parameter archive keeps an enumeration as its label, and its number as the raw value.
  const value = (engValue?.type === "STRING" ? rawValue : engValue)?.number ?? Number.NaN;
  const valid = acquisitionStatus !== "INVALID" && acquisitionStatus !== "NOT_RECEIVED";
  return valid && at !== undefined && Number.isFinite(value) ? [{ at, value }] : [];
}

/** Yamcs can go on calling a value acquired after its time is up. */
const hasExpired = (
  { acquisitionStatus, generationTime = 0, expireMillis = -1 }: ParameterValue,
  now: Instant,
): boolean => acquisitionStatus === "EXPIRED" || (expireMillis > 0 && now > generationTime + expireMillis);

export async function latest(yamcs: Yamcs, fields: string[]): Promise<TelemetrySample | undefined> {
  const names = new Set(fields.flatMap((field) => parameterOf(yamcs, field) ?? []));
  if (names.size === 0) return undefined;
  const { value: values } = await call(
    yamcs,
    `${processorPath(yamcs)}/parameters:batchGet`,
    z.object({ value: z.array(parameterValue).default([]) }),
    { id: [...names].map((name) => ({ name })), fromCache: true },
  );
  const readings = fields.flatMap((field) =>
    values
      .filter((value) => value.id?.name === parameterOf(yamcs, field) && !hasExpired(value, yamcs.now()))
      .flatMap(sampleOf)
      .map((sample) => ({ field, ...sample })),
  );
  return frameOf(readings, yamcs.vehicle, yamcs.now());
}

/** The last good reading of each minute. Yamcs's own downsampling would average invalid readings in. */
export async function readHistory(yamcs: Yamcs, field: string, { from, to }: Span): Promise<Series> {
  const parameter = parameterOf(yamcs, field);
  if (!parameter) return [];
  const reply = z.object({
    parameter: z.array(parameterValue).default([]),
    continuationToken: z.string().optional(),
  });
  const query = new URLSearchParams({
    start: iso(from - 1),
    stop: iso(to),
    order: "desc",
    limit: String(PAGE_SIZE),
  });
  const minutes = new Map<number, Series[number]>();
  for (let pages = 0; pages < MOST_PAGES; pages += 1) {
    const page = await call(yamcs, `${archivePath(yamcs)}/parameters${encodeURI(parameter)}?${query}`, reply);
    for (const sample of page.parameter.flatMap(sampleOf)) {
      const minute = Math.floor(sample.at / MINUTE);
      if (!minutes.has(minute)) minutes.set(minute, sample);
    }
    if (!page.continuationToken) break;
    query.set("next", page.continuationToken);
  }
  return [...minutes.values()].reverse();
}
