import { type Series, usable } from "../../../physics/telemetry/series.ts";
import { type Instant, MINUTE, type Span } from "../../../physics/time.ts";
import { formatUtc } from "../../figures.ts";
import type { Vehicle } from "../../fleet/vehicle.ts";
import type { Outages } from "../../schedule/outages.ts";
import { type Finding, STALE } from "../finding.ts";
import { blindedTracker } from "./blinded-tracker.ts";
import type { Detector, DetectorFactory, DetectorInput, DetectorReport } from "./detector.ts";
import { slowLeak } from "./slow-leak.ts";
import { weakCells } from "./weak-cells.ts";

const RUNBOOKS: Record<string, DetectorFactory> = {
  "slow-leak": slowLeak,
  "weak-cells": weakCells,
  "blinded-tracker": blindedTracker,
};

export const FAULT_NAMES = Object.keys(RUNBOOKS);

/** The faults that a vehicle is watched for: those whose subsystem is in its file. */
export const detectorsFor = (vehicle: Vehicle): (Detector & { fault: string })[] =>
  Object.entries(RUNBOOKS).flatMap(([fault, runbook]) => {
    const watch = runbook(vehicle);
    return watch ? [{ ...watch, fault }] : [];
  });

/** What `examine` reads. Nothing, for a vehicle with no modelled subsystems. */
export const telemetryNeeded = (vehicle: Vehicle, now: Instant): { field: string; span: Span }[] =>
  detectorsFor(vehicle).flatMap(({ needs, uses, lookBack }) =>
    [...needs, ...uses].map((field) => ({ field, span: { from: now - lookBack, to: now } })),
  );

interface Context {
  spentMps: number;
  nextContactAt?: Instant;
  /** For a vehicle with ground stations, whose telemetry is only as new as its last pass. */
  lastContactAt?: Instant;
}

type Blindness = { fault: string; reason: string };

/** What one look at a vehicle's telemetry shows. */
export interface DetectorResult {
  findings: Finding[];
  blind: Blindness[];
  remedied?: ({ fault: string } & NonNullable<DetectorReport["remedied"]>)[];
  /** Flight rules whose findings are gone only because they are. */
  retired?: { ruleId: string; reason: string; isReplaced?: boolean }[];
  outages?: Outages;
}

function staleness(
  { needs }: Detector,
  { series, now }: DetectorInput,
  freshFrom: Instant,
): string | undefined {
  const missing = needs.filter((field) => series(field).length === 0);
  if (missing.length > 0) return `no telemetry for ${missing.join(", ")}`;
  const endOf = (field: string) => series(field).at(-1)?.at ?? 0;
  const [oldest] = needs.filter((field) => endOf(field) < freshFrom).sort((a, b) => endOf(a) - endOf(b));
  return oldest && `${oldest} was last seen at ${formatUtc(endOf(oldest), now)}`;
}

function staleFinding(
  blind: Blindness[],
  { now, nextContactAt }: Pick<DetectorInput, "now" | "nextContactAt">,
): Finding {
  const contact =
    nextContactAt === undefined ? "" : ` The next contact is at ${formatUtc(nextContactAt, now)}.`;
  return {
    fault: STALE,
    subject: STALE,
    title: "telemetry is stale or missing",
    lines: [
      ...blind.slice(0, 3).map(({ fault, reason }) => `Cannot check for ${fault}: ${reason}`),
      `No news here does not mean healthy.${contact}`,
    ],
    records: [],
    propulsion: false,
    urgent: false,
  };
}

/**
 * Runs every runbook that fits the vehicle. A fault is `blind` when the telemetry cannot rule it out. What stale
 * telemetry does show is still reported, but distrusted, so that the bot never acts alone on it.
 */
export function runDetectors(
  vehicle: Vehicle,
  telemetry: Record<string, Series>,
  now: Instant,
  { spentMps, nextContactAt, lastContactAt = now }: Context,
): DetectorResult {
  const fields = new Map(Object.entries(telemetry).map(([field, series]) => [field, usable(series, now)]));
  const examination = { now, spentMps, nextContactAt, series: (field: string) => fields.get(field) ?? [] };
  const freshFrom = Math.min(now, lastContactAt) - vehicle.staleAfterMin * MINUTE;

  const findings: Finding[] = [];
  const blind: Blindness[] = [];
  const remedied: DetectorResult["remedied"] = [];
  let outages: Outages | undefined;
  for (const watch of detectorsFor(vehicle)) {
    const { fault } = watch;
    const distrust = staleness(watch, examination, freshFrom);
    const report = watch.examine(examination);
    const reason = distrust ?? report.blind;
    if (reason) blind.push({ fault, reason });
    if (report.remedied) remedied.push({ fault, ...report.remedied });
    if (report.outages) outages = distrust ? { status: "unknown", reason: distrust } : report.outages;
    for (const { topic, ...finding } of report.findings) {
      findings.push({ fault, subject: topic ? `${fault}/${topic}` : fault, ...finding, distrust });
    }
  }
  if (blind.length > 0) findings.push(staleFinding(blind, examination));
  return { findings, blind, remedied, outages };
}

/** The look at a vehicle that no detector watches. */
export const resultWithoutDetectors = (reason: string): DetectorResult => ({
  findings: [],
  blind: FAULT_NAMES.map((fault) => ({ fault, reason })),
  outages: { status: "unknown", reason },
});

/** A look that failed is reported as stale telemetry is, so that its silence is never taken for health. */
export function resultOfFailedDetectors(vehicle: Vehicle, now: Instant): DetectorResult {
  const reason = "the detectors failed";
  const blind = detectorsFor(vehicle).map(({ fault }) => ({ fault, reason }));
  return { ...resultWithoutDetectors(reason), findings: [staleFinding(blind, { now })] };
}
