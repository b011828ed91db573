import { MINUTE, type Span } from "../../physics/time.ts";
import type { Fact } from "../../policy/advice/advice.ts";
import { acceptedDefects } from "../../policy/anomaly/defects.ts";
import { formatDuration, formatUtc } from "../../policy/figures.ts";
import { withUnit } from "../../policy/fleet/as-built.ts";
import { preheatRemark } from "../../policy/fleet/burn-preparation.ts";
import { UNTIL_ENDED } from "../../policy/fleet/mission-notes.ts";
import {
  type BuildRecord,
  NO_RECORD,
  type Nonconformance,
  partName,
  rowWithId,
  sameId,
} from "../../policy/fleet/record/tables.ts";
import { describeDeparture } from "../../policy/fleet/record/wording.ts";
import { hasPasses } from "../../policy/fleet/schedule.ts";
import type { Vehicle } from "../../policy/fleet/vehicle.ts";
import type { IncidentContext } from "../../policy/incident/context.ts";
import { shiftsFrom } from "../../policy/rota/cover.ts";
import { hasPassage } from "../prose/normalise.ts";
import { keepPresent, vehicleFact } from "./fact.ts";

type Part = BuildRecord["parts"][number];

const MOST_ROWS = 20;
const MOST_SPANS = 4;
const MOST_ACTIVITIES = 8;

/** The ids of the vehicle's nonconformances, tests and measurements that a text names. */
export function findRecordIds(vehicle: Vehicle | undefined, text: string): string[] {
  const { nonconformances, tests, measurements } = vehicle?.record ?? NO_RECORD;
  return [...nonconformances, ...tests, ...measurements]
    .map(({ id }) => id)
    .filter((id) => text.includes(id) && hasPassage(text, id));
}

export function preheatFact(vehicle: Vehicle): Fact | undefined {
  const remark = preheatRemark(vehicle);
  const record = vehicle.heater?.resistanceOhm.record;
  return remark ? vehicleFact("preheat", "Heater", remark, { records: keepPresent([record]) }) : undefined;
}

/** Part numbers of one assembly share what comes before their last run of digits. */
const assemblyOf = (partId: string): string => partId.replace(/[-_.]?\d+\D*$/, "").toLowerCase();

/** A part's nonconformances, tests and measurements, and its siblings' nonconformances. Each has its record's id. */
export function partFacts(vehicle: Vehicle, part: Part): Fact[] {
  const { record = NO_RECORD } = vehicle;
  const effects = acceptedDefects(vehicle);
  const recordFact = (id: string, partId: string, value: string) =>
    vehicleFact(id, `${id}, ${partName(record, partId)}`, value, { records: [id] });
  const defectFact = (defect: Nonconformance) => {
    const sentences = keepPresent([
      defect.summary,
      describeDeparture(record, defect),
      `disposition: ${defect.disposition}`,
      defect.operationsTold === false && "operations was never told",
    ]);
    const effect = rowWithId(effects, defect.id)?.effect ?? "";
    return recordFact(defect.id, defect.part, `${sentences.join("; ")}. ${effect}`.trim());
  };
  const ofPart = <Row extends { part: string }>(rows: Row[]) =>
    rows.filter((row) => sameId(row.part, part.id)).slice(0, MOST_ROWS);
  const siblings = record.nonconformances.filter(
    (one) => !sameId(one.part, part.id) && assemblyOf(one.part) === assemblyOf(part.id),
  );
  return mergeRows([
    vehicleFact(`part_${part.id}`, `Part ${part.id}`, part.name),
    ...ofPart(record.nonconformances).map(defectFact),
    ...ofPart(record.tests).map(({ id, name, result }) => recordFact(id, part.id, `${name}: ${result}`)),
    ...ofPart(record.requirements).flatMap(({ id: wanted, quantity }) =>
      record.measurements
        .filter(({ requirement }) => sameId(requirement, wanted))
        .slice(0, MOST_ROWS)
        .map(({ id, measured, unit, article }) =>
          recordFact(id, part.id, `${quantity} ${withUnit(measured, unit)} (${article}, against ${wanted})`),
        ),
    ),
    ...siblings.slice(0, MOST_ROWS).map(defectFact),
  ]);
}

/** One record can have several rows, such as a test and what it measured. They become one fact. */
function mergeRows(rows: Fact[]): Fact[] {
  const byId = new Map<string, Fact>();
  for (const row of rows) {
    const earlier = byId.get(row.id);
    byId.set(
      row.id,
      earlier ? { ...earlier, value: `${earlier.value.replace(/\.$/, "")}; ${row.value}` } : row,
    );
  }
  return [...byId.values()];
}

/** The mission notes that have not run out, each whole, so that no passage can be taken out of its context. */
export const listNotes = ({ fleet, vehicle, now }: IncidentContext) =>
  fleet.notes.flatMap((note, index) =>
    note.vehicle === vehicle?.name && now < note.to ? [{ ...note, id: `note_${index + 1}` }] : [],
  );

export const noteFacts = (context: IncidentContext): Fact[] =>
  listNotes(context).map(({ id, from, to, text }) =>
    vehicleFact(
      id,
      `Mission note, in force ${formatUtc(from, context.now)} ${to === UNTIL_ENDED ? "until it is ended" : `to ${formatUtc(to, context.now)}`}`,
      `“${text}”`,
    ),
  );

/** Who is on call, how commands reach the vehicle, and what it is scheduled to do. */
export function commandPathFacts(context: IncidentContext, passes: Span[] | undefined): Fact[] {
  const { fleet, vehicle, now, manualLink } = context;
  const formatSpan = ({ from, to }: Span) =>
    `${formatUtc(Math.max(from, now), now)} to ${formatUtc(to, now)}`;
  const formatSpans = (spans: Span[] = []) =>
    spans.slice(0, MOST_SPANS).map(formatSpan).join(", ") || "unknown";
  const planned = vehicle?.schedule.filter(({ to }) => now < to).slice(0, MOST_ACTIVITIES) ?? [];
  return keepPresent([
    vehicleFact("shifts", "Somebody is on call", formatSpans(shiftsFrom(fleet, now))),
    vehicleFact(
      "answer_time",
      "Time allowed to answer a page",
      formatDuration(fleet.paging.answerMin * MINUTE),
    ),
    vehicleFact("sender", "Commands are sent by", manualLink ? "a person" : "Gonogo"),
    vehicle && vehicleFact("uplink", "Uplink takes", `${vehicle.uplinkMin} min`),
    vehicle?.orbitMin && vehicleFact("orbit", "An orbit takes", `${vehicle.orbitMin} min`),
    vehicle &&
      vehicleFact("passes", "Passes", hasPasses(vehicle) ? formatSpans(passes) : "the link is always up"),
    ...planned.map((activity, index) =>
      vehicleFact(
        `activity_${index + 1}`,
        `Scheduled activity “${activity.name}”`,
        `${formatSpan(activity)}${activity.movingFrom === undefined ? "" : ", if its move is confirmed"}`,
      ),
    ),
  ]);
}
