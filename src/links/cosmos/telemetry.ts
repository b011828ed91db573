import { z } from "zod";
import type { Series } from "../../../physics/telemetry/series.ts";
import { HOUR, iso, MINUTE, SECOND, type Span } from "../../../physics/time.ts";
import { fillVehicle, linkSourceOf } from "../../../policy/fleet/channels.ts";
import { COSMOS_ITEM } from "../../../policy/fleet/link.ts";
import type { TelemetrySample } from "../../../policy/incident/inputs.ts";
import { lastOfEach, splitSpan } from "../../telemetry/database.ts";
import { frameOf } from "../real-link.ts";
import { type Cosmos, read, targetOf } from "./api.ts";

/** At ten packets a second, an hour of one item is about 2 MB. */
const HISTORY_PIECE = HOUR;

/** A value, and its limits state. */
const cell = z.array(z.unknown());

/** A channel's item, as TARGET__PACKET__ITEM. */
export function itemOf(cosmos: Cosmos, channel: string): string | undefined {
  const source = fillVehicle(linkSourceOf(cosmos.vehicle, channel) ?? "", cosmos.vehicle);
  const [, target = targetOf(cosmos), packet, item] = COSMOS_ITEM.exec(source) ?? [];
  return item && `${target}__${packet}__${item}`.toUpperCase();
}

/** Values carry no time, so their packet's is read with them. */
const columnsOf = (item: string): string[] => [
  `${item}__CONVERTED`,
  `${item}__RAW`,
  `${item.split("__", 2).join("__")}__PACKET_TIMESECONDS__RAW`,
];

function sampleOf(row: unknown[][]): Series {
  const [converted, raw, seconds] = row.map(([value]) => value);
  // An item with states converts to a label, and its number is the raw value.
  const value = typeof converted === "string" ? raw : converted;
  const isReading =
    (typeof value === "number" || typeof value === "boolean") && typeof seconds === "number" && seconds > 0;
  return isReading ? [{ at: Math.round(seconds * SECOND), value: Number(value) }] : [];
}

/** An override is a value that somebody typed, which is no evidence of anything on board. */
async function readOverridden(cosmos: Cosmos): Promise<string[]> {
  const result = z.array(
    z.object({ target_name: z.string(), packet_name: z.string(), item_name: z.string() }),
  );
  const overrides = await read(cosmos, { method: "get_overrides", result });
  return overrides.map((one) => `${one.target_name}__${one.packet_name}__${one.item_name}`);
}

export async function latest(cosmos: Cosmos, channels: string[]): Promise<TelemetrySample | undefined> {
  const wanted = channels.flatMap((field) => {
    const item = itemOf(cosmos, field);
    return item ? [{ field, item }] : [];
  });
  if (wanted.length === 0) return undefined;
  const params = [wanted.flatMap(({ item }) => columnsOf(item))];
  const [cells, overridden] = await Promise.all([
    read(cosmos, { method: "get_tlm_values", params, result: z.array(cell) }),
    readOverridden(cosmos),
  ]);
  const readings = wanted.flatMap(({ field, item }, index) =>
    overridden.includes(item)
      ? []
      : sampleOf(cells.slice(3 * index, 3 * index + 3)).map((one) => ({ field, ...one })),
  );
  return frameOf(readings, cosmos.vehicle, cosmos.now());
}

/** COSMOS gives several rows as a list, one row by itself, and none as an empty object. */
const rows = z.union([
  z.array(z.array(cell)),
  z.array(cell).transform((row) => [row]),
  z.strictObject({}).transform(() => []),
]);

/** The last good reading of each minute, from COSMOS's time-series database. */
export async function readHistory(cosmos: Cosmos, channel: string, { from, to }: Span): Promise<Series> {
  const item = itemOf(cosmos, channel);
  if (!item) return [];
  // That database has a column of converted values only for an item with a conversion.
  const [stored] = await read(cosmos, {
    method: "get_tlm_available",
    params: [[`${item}__CONVERTED`]],
    result: z.array(z.string().nullable()),
  });
  if (!stored) throw new Error(`COSMOS has no item ${item.replaceAll("__", " ")}`);
  const columns = columnsOf(item);
  const converts = stored.includes("__CONVERTED");
  const params = [converts ? columns : columns.slice(1)];
  const pieces: Series[] = [];
  for (const piece of splitSpan({ from, to: to + 1 }, HISTORY_PIECE)) {
    const keywords = { start_time: iso(piece.from), end_time: iso(piece.to) };
    const found = await read(cosmos, { method: "get_tlm_values", params, keywords, result: rows });
    const samples = found.flatMap((row) => sampleOf(converts ? row : [...row.slice(0, 1), ...row]));
    pieces.push(
      lastOfEach(
        samples.sort((a, b) => a.at - b.at),
        MINUTE,
      ),
    );
  }
  return lastOfEach(pieces.flat(), MINUTE);
}
