import { stringify } from "csv-stringify/sync";
import { type Instant, iso, MINUTE, type Span } from "../../../physics/time.ts";
import { faultOf } from "../../../policy/anomaly/fault.ts";
import type { Tier } from "../../../policy/authority/judge.ts";
import { approachOf } from "../../../policy/conjunction/approach.ts";
import { formatSpeed, formatTenths, formatUtc } from "../../../policy/figures.ts";
import { preparationOf } from "../../../policy/fleet/burn-preparation.ts";
import type { Incident } from "../../../policy/incident/incident.ts";
import { plannedBurnOf } from "../../../policy/planned-burn/planned-burn.ts";
import type { StoredEvent } from "../../ports/logs.ts";
import { buttonRow, buttonWith } from "../card/buttons.ts";
import { topicOf } from "../phrases.ts";
import { footnote, type Message, messageOf, type TextPart } from "../text.ts";
import { flownMps, modelCostUsd } from "./summary.ts";
import { totalMps, type VehicleTotals, vehicleBlocks } from "./vehicle-totals.ts";

/** One incident's share of a report. */
export interface ReportRow {
  id: string;
  vehicle: string;
  openedAt: Instant;
  kind: string;
  topic: string;
  tier?: Tier;
  acknowledgeMin?: number;
  decideMin?: number;
  /** People were paged, and none of them did anything. */
  unanswered: boolean;
  expired: number;
  deltaVMps: number;
  modelCostUsd: number;
  defects: string[];
}

export interface PeriodReport extends Span {
  rows: ReportRow[];
  vehicles: VehicleTotals[];
  ruleDraftingUsd: number;
}

export const DEFINITIONS = [
  "Counted: incidents that opened in the period and got a card.",
  "Tier: of the last action authorised, or else of the last proposal.",
  "To acknowledge: from the first page to the first thing that a person did.",
  "To decide: from the first page about a gated action, or its proposal if nobody was paged, to its approval or rejection.",
  "Expired: proposals that nobody answered in time.",
  "Messages: CDMs received in the period. Reds: approaches for which one of them was red.",
  "Manoeuvres and delta-v: what was flown in the period, whenever its incident opened. Several burns for one purpose are one manoeuvre, and so is a spell of drag.",
  "Defects: records whose as-built value set a proposal's deadline, or that its finding traced to.",
];

const minutesBetween = (from: StoredEvent | undefined, to: StoredEvent | undefined): number | undefined =>
  from && to && (to.at - from.at) / MINUTE;

function defectsIn(incident: Incident, events: StoredEvent[]): string[] {
  const records = events.flatMap((event) => {
    if (event.type !== "Judged" || event.verdict.action === "monitor") return [];
    const { vehicle } = event.ruleInputs;
    if (event.proposal.remedy) return faultOf(incident)?.finding?.records ?? [];
    const isBurn = event.proposal.action === "collision_avoidance_burn";
    return (isBurn && vehicle && preparationOf(vehicle)?.record) || [];
  });
  return [...new Set(records)];
}

export function rowOf(incident: Incident, events: StoredEvent[]): ReportRow {
  const after = (start: StoredEvent | undefined) =>
    events.filter(({ version }) => start && version > start.version);
  const paged = events.find(({ page }) => page?.length);
  const answered = after(paged).find((event) => "by" in event && event.by !== undefined);
  const asked = events.find(
    (event) => event.type === "Judged" && event.proposal.plan && event.verdict.tier === "gated",
  );
  const decided = after(asked).find(({ type }) => ["Authorised", "Rejected", "Resolved"].includes(type));
  const askedAloud = after(asked).find(
    ({ type, version }) => type === "Escalated" && decided && version < decided.version,
  );
  const authorised = events.findLast(({ type }) => type === "Authorised");
  const judged = events
    .filter((event) => event.type === "Judged")
    .findLast(({ version }) => !authorised || version < authorised.version);
  return {
    id: incident.id,
    vehicle: incident.vehicle,
    openedAt: incident.openedAt,
    kind: approachOf(incident)
      ? "conjunction"
      : plannedBurnOf(incident)
        ? "planned_burn"
        : (faultOf(incident)?.name ?? "alert"),
    topic: topicOf(incident),
    tier: judged?.verdict.tier,
    acknowledgeMin: minutesBetween(paged, answered),
    decideMin: judged?.verdict.tier === "auto" ? undefined : minutesBetween(askedAloud ?? asked, decided),
    unanswered: paged !== undefined && !answered,
    expired: events.filter(({ type }) => type === "Expired").length,
    deltaVMps: flownMps(events),
    modelCostUsd: modelCostUsd(events),
    defects: defectsIn(incident, events),
  };
}

function tally(names: string[]): string {
  const counts = [...new Set(names)].map((name) => ({
    name,
    count: names.filter((one) => one === name).length,
  }));
  return (
    counts
      .sort((a, b) => b.count - a.count)
      .map(({ name, count }) => `${name} ${count}`)
      .join(", ") || "none"
  );
}

function spread(minutes: (number | undefined)[]): string {
  const sorted = minutes.filter((one) => one !== undefined).sort((a, b) => a - b);
  const middle = (sorted.length - 1) / 2;
  const median = ((sorted[Math.floor(middle)] ?? 0) + (sorted[Math.ceil(middle)] ?? 0)) / 2;
  return sorted.length > 0
    ? `median ${formatTenths(median)} min, longest ${formatTenths(sorted.at(-1) ?? 0)} min, of ${sorted.length}`
    : "no case";
}

export function measuresOf({
  rows,
  vehicles,
  ruleDraftingUsd,
}: PeriodReport): [name: string, value: string][] {
  const fleetTotal = (of: (one: VehicleTotals) => number) => vehicles.reduce((sum, one) => sum + of(one), 0);
  const spent = (of: (one: VehicleTotals) => number) => formatSpeed(fleetTotal(of));
  const total = (of: (row: ReportRow) => number) => rows.reduce((sum, row) => sum + of(row), 0);
  return [
    ["Incidents", String(rows.length)],
    ["By kind", tally(rows.map(({ kind }) => kind))],
    ["By tier", tally(rows.flatMap(({ tier }) => tier ?? []))],
    [
      "To acknowledge",
      `${spread(rows.map((row) => row.acknowledgeMin))}; ${total((row) => Number(row.unanswered))} paged with no answer`,
    ],
    ["To decide", spread(rows.map((row) => row.decideMin))],
    ["Expired decisions", String(total((row) => row.expired))],
    ["Conjunction messages", String(fleetTotal((one) => one.messages))],
    ["Red approaches", String(fleetTotal((one) => one.reds))],
    ["Manoeuvres", String(fleetTotal((one) => one.manoeuvres))],
    ["Delta-v spent", spent(totalMps)],
    [
      "Delta-v by purpose",
      `avoidance ${spent((one) => one.avoidanceMps)}, planned ${spent((one) => one.plannedMps)}, by hand ${spent((one) => one.byHandMps)}`,
    ],
    ["Model cost", `$${(total((row) => row.modelCostUsd) + ruleDraftingUsd).toFixed(2)}`],
    ["Defects that changed a decision", tally(rows.flatMap(({ defects }) => defects))],
  ];
}

export function reportMessage(report: PeriodReport): Message {
  const lines = measuresOf(report).flatMap(([name, value]): TextPart[] => [
    { bold: `\n${name}` },
    `: ${value}`,
  ]);
  return messageOf(
    [{ bold: `📊 Report, ${formatUtc(report.from)} to ${formatUtc(report.to)}` }, ...lines],
    ...vehicleBlocks(report.vehicles),
    footnote(DEFINITIONS.join("\n")),
  );
}

export const POST_REPORT = "post_report";

/** The report as its asker alone sees it. */
export function privateReportMessage(report: PeriodReport): Message {
  const { text, blocks } = reportMessage(report);
  const button = buttonWith(POST_REPORT, "Post with chart and CSVs", { from: report.from, to: report.to });
  return { text, blocks: blocks.toSpliced(-1, 0, ...buttonRow(button)) };
}

/** A row for each incident. No cell can start a formula in a spreadsheet. */
export function reportCsv({ rows }: PeriodReport): string {
  const columns = [
    "id",
    "vehicle",
    "openedAt",
    "kind",
    "topic",
    "tier",
    "acknowledgeMin",
    "decideMin",
    "expired",
    "deltaVMps",
    "modelCostUsd",
    "defects",
  ];
  const cells = rows.map((row) => ({ ...row, openedAt: iso(row.openedAt), defects: row.defects.join(" ") }));
  return stringify(cells, { columns, header: true, bom: true, escape_formulas: true, quoted_string: true });
}
