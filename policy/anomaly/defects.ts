import { stringify } from "csv-stringify/sync";
import { type Instant, iso } from "../../physics/time.ts";
import { formatTenths } from "../figures.ts";
import { withUnit } from "../fleet/as-built.ts";
import { preheatOf } from "../fleet/burn-preparation.ts";
import { type Channel, channelsOf } from "../fleet/channels.ts";
import type { NonconformanceDraft } from "../fleet/record/nonconformance.ts";
import {
  type BuildRecord,
  flewWith,
  NO_RECORD,
  type Nonconformance,
  neverRun,
  partName,
  sameId,
} from "../fleet/record/tables.ts";
import { describeDeparture, shorten } from "../fleet/record/wording.ts";
import type { Vehicle } from "../fleet/vehicle.ts";
import type { Modelled } from "./detectors/detector.ts";
import { detectorsFor } from "./detectors/run-detectors.ts";
import { bearsOn, draftNonconformanceFor } from "./record-traces.ts";

interface AcceptedDefect {
  id: string;
  /** The part's name. */
  part: string;
  summary: string;
  disposition: string;
  /** Undefined if the record does not say. */
  operationsTold: boolean | undefined;
  /** What it changes in operations, or that no model covers it. */
  effect: string;
}

function preheatEffect(vehicle: Vehicle): string {
  const [built, spec] = [preheatOf(vehicle), preheatOf(vehicle, "spec")];
  if (built === undefined) return "The bed never gets hot enough, so no burn can be flown.";
  if (spec === undefined || built <= spec)
    return `Preheat takes ${formatTenths(built)} min, no longer than on the spec sheet.`;
  return `Preheat takes ${formatTenths(built)} min, not ${formatTenths(spec)}, so every burn must be decided ${formatTenths(built - spec)} min sooner.`;
}

function modelsOf(vehicle: Vehicle): Modelled[] {
  const { heater } = vehicle;
  const preheat = heater ? [{ value: heater.resistanceOhm, effect: () => preheatEffect(vehicle) }] : [];
  return [...preheat, ...detectorsFor(vehicle)];
}

/** A channel's limits that come from the build record. */
const limitModelsOf = ({ limits, says, unit }: Channel): Modelled[] =>
  [limits.max, limits.min].flatMap((value) => {
    if (value?.measured === undefined) return [];
    const [built, drawn] = [value.measured, value.drawing].map((limit) => withUnit(limit, unit));
    return [
      { value, effect: () => `The limit on ${says} is ${built}, not ${drawn}, and deadlines count to that.` },
    ];
  });

function describeDefect(record: BuildRecord, defect: Nonconformance): Omit<AcceptedDefect, "effect"> {
  const figures = describeDeparture(record, defect);
  return {
    id: defect.id,
    part: partName(record, defect.part),
    summary: figures ? `${defect.summary} (${figures})` : defect.summary,
    disposition: defect.disposition,
    operationsTold: defect.operationsTold,
  };
}

/** The nonconformances that a vehicle flew with, those that a model covers first. */
export function acceptedDefects(vehicle: Vehicle): AcceptedDefect[] {
  const { record = NO_RECORD } = vehicle;
  const models = [...modelsOf(vehicle), ...channelsOf(vehicle).flatMap(limitModelsOf)];
  return record.nonconformances
    .filter(flewWith)
    .map((defect) => ({ defect, model: models.find(({ value }) => bearsOn(defect, value)) }))
    .sort((a, b) => Number(!a.model) - Number(!b.model))
    .map(({ defect, model }) => ({
      ...describeDefect(record, defect),
      effect: model?.effect(defect) ?? "No model covers it, so its effect is not computed.",
    }));
}

/** The accepted defects of a channel's part, with those behind its limits first. */
export function defectsOfChannel({ record = NO_RECORD }: Vehicle, { part, limits }: Channel) {
  const setsLimit = (defect: Nonconformance) =>
    Object.values(limits).some((one) => one && bearsOn(defect, one));
  const isOfPart = (defect: Nonconformance) =>
    part !== undefined && (sameId(defect.part, part) || sameId(defect.part, partName(record, part)));
  return record.nonconformances
    .filter((defect) => flewWith(defect) && (setsLimit(defect) || isOfPart(defect)))
    .sort((a, b) => Number(setsLimit(b)) - Number(setsLimit(a)))
    .map((defect) => describeDefect(record, { ...defect, summary: shorten(defect.summary) }));
}

const MAX_RELATED = 3;
const FILLER =
  /^(the|and|for|with|from|was|were|has|have|not|than|that|this|are|its|but|out|after|too|low|high|over|under|above|below)$/;

/** The words that could tie an alert to a record. Plurals, snake_case and camelCase make no difference. */
const wordsOf = (text: string): Set<string> =>
  new Set(
    (
      text
        .replace(/(\p{Ll})(\p{Lu})/gu, "$1 $2")
        .toLowerCase()
        .match(/\p{L}{3,}/gu) ?? []
    )
      .filter((word) => !FILLER.test(word))
      .map((word) => word.replace(/s$/, "")),
  );

/** What could have a bearing on a fault: accepted defects, and tests that were never run. */
const looseEnds = (record: BuildRecord) => [
  ...record.nonconformances
    .filter(flewWith)
    .map(({ id, part, summary, disposition }) => ({ id, part, text: summary, fate: shorten(disposition) })),
  ...record.tests.filter(neverRun).map(({ id, part, name }) => ({ id, part, text: name, fate: "never run" })),
];

/** The records that share most words with an alert, one line each. A part's name counts for more than other text. */
export function relatedRecords({ record = NO_RECORD }: Vehicle, text: string): string[] {
  const alert = wordsOf(text);
  const tokens = new Set(text.toLowerCase().match(/[\p{L}\p{N}-]+/gu));
  const shared = (words: string) => [...wordsOf(words)].filter((word) => alert.has(word)).length;
  const named = (id: string) => Number(tokens.has(id.toLowerCase()));
  return looseEnds(record)
    .map((one) => {
      const part = partName(record, one.part);
      const score = 10 * (named(one.id) + named(one.part)) + 3 * shared(part) + shared(one.text);
      return { score, line: `${one.id}, ${part}: ${shorten(one.text)} (${one.fate})` };
    })
    .filter(({ score }) => score > 0)
    .sort((a, b) => b.score - a.score)
    .slice(0, MAX_RELATED)
    .map(({ line }) => line);
}

/** A flight nonconformance for an incident whose burn had to allow for a slow heater. */
export function preheatNonconformance(vehicle: Vehicle): NonconformanceDraft | undefined {
  const [built, spec] = [preheatOf(vehicle), preheatOf(vehicle, "spec")];
  const slower =
    spec !== undefined && (built === undefined || formatTenths(Math.max(0, built - spec)) !== "0");
  if (!vehicle.heater || !slower) return undefined;
  return draftNonconformanceFor(vehicle, vehicle.heater.resistanceOhm, {
    subsystem: "heater",
    summary: preheatEffect(vehicle),
  });
}

/** An accepted draft as a file for the vehicle's record folder. No cell can start a formula in a spreadsheet. */
export function nonconformanceCsv(
  { part, summary, requirement, measured, related }: NonconformanceDraft,
  { id, acceptedBy, acceptedAt }: { id: string; acceptedBy: string; acceptedAt: Instant },
): string {
  const row = {
    id,
    part,
    summary,
    requirement,
    measured: measured?.value,
    unit: measured?.unit,
    article: "in orbit",
    // Accepting a draft says that it is true. What to do about it is for the team to decide.
    disposition: "open",
    "operations told": "yes",
    related: related.join(" "),
    "accepted by": acceptedBy,
    "accepted at": iso(acceptedAt),
  };
  return stringify([row], { header: true, bom: true, escape_formulas: true, quoted_string: true });
}
