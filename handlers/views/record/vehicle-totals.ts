import type { KnownBlock } from "@slack/types";
import { stringify } from "csv-stringify/sync";
import { burnEnd, chargedMps } from "../../../physics/avoidance/burn.ts";
import type { Instant, Span } from "../../../physics/time.ts";
import { approachOf } from "../../../policy/conjunction/approach.ts";
import type { KnownVehicle } from "../../../policy/fleet/renames.ts";
import type { VehicleEvent } from "../../../policy/incident/events.ts";
import type { Incident } from "../../../policy/incident/incident.ts";
import { defuseText, footnote, richText } from "../text.ts";

/** One vehicle's share of a report. */
export interface VehicleTotals {
  vehicle: string;
  messages: number;
  reds: number;
  manoeuvres: number;
  avoidanceMps: number;
  plannedMps: number;
  byHandMps: number;
}

export const totalMps = (one: VehicleTotals): number => one.avoidanceMps + one.plannedMps + one.byHandMps;

/** A burn that Gonogo did not command: an approver recorded it, or telemetry showed it. */
interface OtherBurn {
  endedAt: Instant;
  deltaVMps: number;
}

/** Adds up a period for each vehicle, under its present name. */
export function tallyVehicles(known: KnownVehicle[], { from, to }: Span) {
  const isInPeriod = (at: Instant) => from <= at && at < to;
  const tallies = new Map<string, VehicleTotals & { others: OtherBurn[] }>();
  function tallyOf(name: string) {
    const vehicle = known.findLast(({ names }) => names.includes(name))?.name ?? name;
    const counts = { messages: 0, reds: 0, manoeuvres: 0, avoidanceMps: 0, plannedMps: 0, byHandMps: 0 };
    const tally = tallies.get(vehicle) ?? { vehicle, ...counts, others: [] };
    tallies.set(vehicle, tally);
    return tally;
  }
  for (const { name, inFleet } of known) if (inFleet) tallyOf(name);

  return {
    addMessages(incident: Incident): void {
      const received = approachOf(incident)?.warnings.filter(
        ({ receivedAt, risk }) => isInPeriod(receivedAt) && !risk.assumed,
      );
      if (!received?.length) return;
      const tally = tallyOf(incident.vehicle);
      tally.messages += received.length;
      tally.reds += Number(received.some(({ level, whatIf }) => level === "red" && !whatIf));
    },

    addBurns(incident: Incident, events: VehicleEvent[]): void {
      for (const event of events)
        if (event.type === "BurnMismatched" && event.endedAt !== undefined && isInPeriod(event.endedAt))
          tallyOf(incident.vehicle).others.push({
            endedAt: event.endedAt,
            deltaVMps: event.reported.deltaVMps,
          });
      const burns = events
        .flatMap((event) => (event.type === "BurnFlown" ? event.burn : []))
        .filter((burn) => isInPeriod(burnEnd(burn)));
      if (burns.length === 0) return;
      const tally = tallyOf(incident.vehicle);
      tally.manoeuvres += 1;
      tally[approachOf(incident) ? "avoidanceMps" : "plannedMps"] += chargedMps(burns);
    },

    /** These come after `addBurns`, because a burn that telemetry showed can be withdrawn too. */
    addRecord(logId: string, event: VehicleEvent): void {
      if ((event.type !== "BurnRecorded" && event.type !== "BurnWithdrawn") || !isInPeriod(event.endedAt))
        return;
      const { others } = tallyOf(logId);
      const index = others.findIndex(
        (one) => one.endedAt === event.endedAt && one.deltaVMps === event.deltaVMps,
      );
      if (event.type === "BurnRecorded") others.push(event);
      else if (index >= 0) others.splice(index, 1);
    },

    /** The most reds first, then the most delta-v. */
    list: (): VehicleTotals[] =>
      [...tallies.values()]
        .map(({ others, ...totals }) => ({
          ...totals,
          manoeuvres: totals.manoeuvres + others.length,
          byHandMps: others.reduce((sum, { deltaVMps }) => sum + deltaVMps, 0),
        }))
        .sort((a, b) => b.reds - a.reds || totalMps(b) - totalMps(a)),
  };
}

/** More would take a message past what Slack accepts. */
const MOST_ROWS = 100;

export const formatMps = (mps: number): string => (mps === 0 ? "0" : mps.toFixed(3));

/** Columns of even width, in under 40 characters for a name of up to 12, which is what a phone shows. */
function tableBlock(title: string, rows: string[][]): KnownBlock[] {
  const widthOf = (column: number) => Math.max(...rows.map((row) => row[column]?.length ?? 0));
  const widths = rows[0]?.map((_, column) => widthOf(column)) ?? [];
  const lines = rows.map((row) =>
    row.map((cell, column) => cell[column === 0 ? "padEnd" : "padStart"](widths[column] ?? 0)).join("  "),
  );
  const text = defuseText(lines.join("\n"), Number.POSITIVE_INFINITY);
  return [
    richText([{ bold: title }]),
    { type: "rich_text", elements: [{ type: "rich_text_preformatted", elements: [{ type: "text", text }] }] },
  ];
}

export function vehicleBlocks(vehicles: VehicleTotals[]): KnownBlock[] {
  const shown = vehicles.slice(0, MOST_ROWS);
  const spending = shown.filter((one) => totalMps(one) > 0);
  const counts = shown.map((one) => [
    one.vehicle,
    ...[one.messages, one.reds, one.manoeuvres].map(String),
    formatMps(totalMps(one)),
  ]);
  const purposes = spending.map((one) => [
    one.vehicle,
    ...[one.avoidanceMps, one.plannedMps, one.byHandMps].map(formatMps),
  ]);
  const more = vehicles.length - shown.length;
  return [
    ...(counts.length > 0
      ? tableBlock("Messages, reds, manoeuvres and delta-v", [["", "CDMs", "Red", "Man.", "m/s"], ...counts])
      : []),
    ...(purposes.length > 0
      ? tableBlock("Delta-v in m/s", [["", "Avoid", "Planned", "By hand"], ...purposes])
      : []),
    ...(more > 0 ? [footnote(`The CSV has the other ${more} vehicles.`)] : []),
  ];
}

/** A row for each vehicle. No cell can start a formula in a spreadsheet. */
export const vehiclesCsv = (vehicles: VehicleTotals[]): string =>
  stringify(
    vehicles.map((one) => ({ ...one, deltaVMps: totalMps(one) })),
    {
      columns: [
        "vehicle",
        "messages",
        "reds",
        "manoeuvres",
        "avoidanceMps",
        "plannedMps",
        "byHandMps",
        "deltaVMps",
      ],
      cast: { number: (value) => ({ value: String(Number(value.toFixed(6))), quoted_string: false }) },
      header: true,
      bom: true,
      escape_formulas: true,
      quoted_string: true,
    },
  );
