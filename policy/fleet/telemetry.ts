import { z } from "zod";
import { type AsBuilt, figure, lookUpAsBuilt, valueOn } from "./as-built.ts";
import { flag, line } from "./fields.ts";
import { server, withAnyCaseKind } from "./link.ts";
import { type BuildRecord, rowWithId, sameId } from "./record/tables.ts";

// The `telemetry` and `channels` sections of a vehicle's file. Addresses and secrets come from the environment.

const MAX_CHANNELS = 2000;

const query = z.string().trim().min(1).max(2000);

export const telemetry = withAnyCaseKind(
  z.discriminatedUnion(
    "kind",
    [
      z.strictObject({ kind: z.literal("link") }),
      z.strictObject({
        kind: z.literal("prometheus"),
        server,
        /** A query for when the newest packet was generated, in seconds since 1970. It dates scraped values. */
        generatedAt: query.optional(),
      }),
      z.strictObject({
        kind: z.literal("influxdb"),
        server,
        database: line,
        retentionPolicy: line.optional(),
        /** Where a field is found if its `source` names no measurement. */
        measurement: line.optional(),
        /** What tells this vehicle's points from another's. */
        tags: z.record(line, z.union([line, z.number().transform(String)])).default({}),
      }),
    ],
    "expected kind: link, prometheus or influxdb",
  ),
);

export type TelemetryChoice<Kind> = Extract<z.infer<typeof telemetry>, { kind: Kind }>;

type Side = "min" | "max";

/** A limit from the build record, or what is wrong with it. The tightest measurement counts. */
function limitFromRecord(record: BuildRecord, id: string, side: Side, unit: string): AsBuilt | string {
  return lookUpAsBuilt(record, id, {
    unit,
    worse: side === "max" ? "lower" : "higher",
    // A wheel that must reach at least 6,000 rpm has a requirement with a `min`, and a channel with a `max`.
    readDrawn: (requirement) => ({
      drawing: requirement.nominal ?? requirement[side] ?? requirement.min ?? requirement.max,
      tolerance: requirement.tolerance,
    }),
  });
}

const limit = z.union([z.number(), line], "expected a number or a requirement's id").optional();

const writtenChannel = z.strictObject({
  says: line.max(60).optional(),
  unit: z.string().trim().max(20).optional(),
  flag: flag.optional(),
  min: limit,
  max: limit,
  part: z.union([line, z.number().transform(String)]).optional(),
  source: query.optional(),
});

/** A channel as its vehicle's file declares it, with its limits looked up in the build record. */
interface DeclaredChannel extends Omit<z.infer<typeof writtenChannel>, Side> {
  min?: AsBuilt;
  max?: AsBuilt;
}

function lookUpChannel(
  record: BuildRecord,
  written: z.infer<typeof writtenChannel>,
  context: z.RefinementCtx,
): DeclaredChannel {
  const complain = (key: string, message: string) =>
    void context.addIssue({ code: "custom", path: [key], message });
  const cited = [written.max, written.min]
    .map((id) => (typeof id === "string" ? rowWithId(record.requirements, id) : undefined))
    .find(Boolean);
  const unit = written.unit ?? cited?.unit;

  const [min, max] = (["min", "max"] as const).map((side) => {
    const given = written[side];
    if (given === undefined) return undefined;
    const isNumber =
      typeof given === "number" || (Number.isFinite(+given) && !rowWithId(record.requirements, given));
    const found = isNumber ? { drawing: Number(given) } : limitFromRecord(record, given, side, unit ?? "");
    return typeof found === "string" ? complain(side, found) : found;
  });
  const [low, high] = [min, max].map((one) => one && valueOn("as_built", one));
  if (low !== undefined && high !== undefined && low >= high)
    complain("max", `is ${figure(high)}, which is not above the min of ${figure(low)}`);

  const part = record.parts.find(({ id, name }) => sameId(id, written.part) || sameId(name, written.part));
  // Vehicles of one class share their channels, and some may have no record.
  if (written.part && !part && record.parts.length > 0)
    complain("part", `the build record has no part "${written.part}"`);
  return { ...written, unit, min, max, part: part?.id ?? written.part ?? cited?.part };
}

/** `minute` and `time` head the column of times in a recording. */
const CHANNEL_NAME = /^(?!(minute|time)$)[a-z][\w./-]{0,79}$/i;

export const channels = (record: BuildRecord) =>
  z
    .record(
      z.string().regex(CHANNEL_NAME),
      writtenChannel
        .nullable()
        .transform((written, context) => lookUpChannel(record, written ?? {}, context)),
      {
        error: ({ code }) =>
          code === "invalid_key"
            ? "expected a letter, then letters, digits and . / _ - only, and neither minute nor time"
            : undefined,
      },
    )
    .refine((all) => Object.keys(all).length <= MAX_CHANNELS, `has more than the limit of ${MAX_CHANNELS}`);
