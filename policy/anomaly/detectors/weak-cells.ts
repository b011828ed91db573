import { type Battery, depthPct, eclipsesSeen, fitCapacity } from "../../../physics/subsystems/battery.ts";
import { cadence, runsOf, type Series } from "../../../physics/telemetry/series.ts";
import { eachOrbit, type Instant, iso, MINUTE, overlaps, type Span } from "../../../physics/time.ts";
import type { Remedy } from "../../authority/proposal.ts";
import { formatTenths, formatUtc } from "../../figures.ts";
import { type Basis, provenance, valueOn } from "../../fleet/as-built.ts";
import type { Activity } from "../../fleet/schedule.ts";
import type { Vehicle } from "../../fleet/vehicle.ts";
import { settledActivities } from "../../schedule/schedule.ts";
import { draftNonconformanceFor } from "../record-traces.ts";
import {
  type DetectedFault,
  type DetectorFactory,
  type DetectorInput,
  type DetectorReport,
  fittingSpan,
  LOOK_AHEAD,
  telemetryNamesActivity,
} from "./detector.ts";

type Section = NonNullable<Vehicle["battery"]>;

/** Telemetry overrules the record when it is lower by this many standard errors and by this share. */
const SIGMAS = 5;
const OVERRULES_SHARE = 0.01;
/** A shortfall against the record of this share is a finding in itself. */
const FADED_SHARE = 0.05;
/** A low fit stands for this many eclipses. */
const HOLD_ECLIPSES = 3;

/** The battery on the spec sheet, and as well as it is known. */
interface Cells {
  vehicle: Vehicle;
  section: Section;
  spec: Battery;
  actual: Battery;
  /** The fit, if it overrules the record. */
  flown?: { capacityAh: number; errorAh: number };
}

const batteryOn = (basis: Basis, section: Section): Battery => ({
  ...section,
  capacityAh: valueOn(basis, section.capacityAh),
});

/** Tested on the rate of discharge, whose error is symmetric. That of its inverse, the capacity, is not. */
const isBelow = ({ capacityAh, errorAh }: NonNullable<Cells["flown"]>, limitAh: number): boolean =>
  capacityAh < limitAh * (1 - (SIGMAS * errorAh) / capacityAh);

function cellsOf(vehicle: Vehicle, section: Section, seen: Span[], { series }: DetectorInput): Cells {
  const built = batteryOn("as_built", section);
  const telemetry = { socPct: series("batterySocPct"), drawW: series("batteryDrawW") };
  const [flown] = Array.from({ length: HOLD_ECLIPSES }, (_, back) => seen.slice(0, seen.length - back))
    .flatMap((eclipses) => fitCapacity(section.voltageV, telemetry, eclipses) ?? [])
    .filter((fit) => isBelow(fit, built.capacityAh * (1 - OVERRULES_SHARE)))
    .sort((a, b) => a.capacityAh - b.capacityAh);
  const actual = { ...built, capacityAh: flown?.capacityAh ?? built.capacityAh };
  return { vehicle, section, spec: batteryOn("spec", section), actual, flown };
}

const percent = (value: number): string => `${value.toFixed(1)} %`;

function depths({ spec, actual, flown, section }: Cells, eclipse: Span, loads: Activity[]): string {
  const [real, paper] = [actual, spec].map((battery) => percent(depthPct(battery, eclipse, loads)));
  return `${real} ${flown ? "as flown" : "as built"}, ${paper} on the spec sheet; the limit is ${section.depthLimitPct} %`;
}

/** What every finding about these cells has: the record, and a nonconformance if they fall short of the drawing. */
function traced(cells: Cells, finding: Pick<DetectedFault, "title" | "lines" | "urgent">): DetectedFault {
  const { vehicle, section, spec, actual, flown } = cells;
  const recorded = provenance(section.capacityAh, "cells", "Ah");
  const source = flown
    ? `Telemetry shows ${flown.capacityAh.toFixed(2)} ± ${flown.errorAh.toFixed(2)} Ah (${recorded})`
    : recorded;
  const draft = draftNonconformanceFor(vehicle, section.capacityAh, {
    subsystem: "battery",
    summary: `${finding.lines.join(". ")}.`,
    measured: flown && { value: Number(flown.capacityAh.toPrecision(3)), unit: "Ah" },
  });
  return {
    ...finding,
    lines: [...finding.lines, source],
    records: draft.related,
    propulsion: false,
    nonconformance: actual.capacityAh < spec.capacityAh ? draft : undefined,
  };
}

const shedding = ({ name, from, to, powerW }: Activity, now: Instant): Remedy => ({
  action: "payload_load_shed",
  summary: `shedding the ${formatUtc(from, now)} ${name}`,
  values: { activity: name, startAt: iso(from), endAt: iso(to), powerW },
  deadline: from,
  until: to,
  asap: false,
});

/** An eclipse that planned activities take past the limit, while one of them is still to start. */
function overdrawn(
  cells: Cells,
  eclipse: Span,
  planned: Activity[],
  now: Instant,
): DetectedFault | undefined {
  const limit = cells.section.depthLimitPct;
  const loads = planned.filter((load) => load.powerW > 0 && overlaps(load, eclipse));
  if (depthPct(cells.actual, eclipse, loads) <= limit) return undefined;
  const choices = loads
    .filter(({ from }) => from > now)
    .map((load) => ({
      load,
      withoutPct: depthPct(
        cells.actual,
        eclipse,
        loads.filter((other) => other !== load),
      ),
    }))
    .sort((a, b) => a.withoutPct - b.withoutPct);
  const allowed = choices.filter(({ load }) => load.sheddable);
  // The least that is enough or, if no one load is, the most.
  const choice = allowed.findLast(({ withoutPct }) => withoutPct <= limit) ?? allowed[0] ?? choices[0];
  if (!choice) return undefined;
  const { load, withoutPct } = choice;
  const finding = traced(cells, {
    title: "the battery will go past its limit",
    lines: [
      `The ${load.powerW} W ${load.name} at ${formatUtc(load.from, now)} falls in eclipse${load.sheddable ? "" : ", and is not marked sheddable"}`,
      `Depth of discharge ${depths(cells, eclipse, loads)}`,
      `Without the ${load.name}, ${withoutPct > limit ? "still " : ""}${percent(withoutPct)}`,
    ],
    urgent: true,
  });
  return load.sheddable ? { ...finding, remedy: shedding(load, now) } : finding;
}

/** Cells that are too weak for the bus alone, or well short of their record. No shedding mends that. */
function weakInThemselves(cells: Cells, eclipse: Span): DetectedFault | undefined {
  const { actual, section } = cells;
  const idlePct = depthPct(actual, eclipse, []);
  const over = idlePct > section.depthLimitPct;
  const faded = actual.capacityAh < valueOn("as_built", section.capacityAh) * (1 - FADED_SHARE);
  if (!over && !faded) return undefined;
  const finding = traced(cells, {
    title: over
      ? "every eclipse takes the battery past its limit"
      : "the battery holds less than its record says",
    lines: [`With no activity, depth of discharge is ${depths(cells, eclipse, [])}`],
    urgent: idlePct > (section.depthLimitPct + 100) / 2,
  });
  return { ...finding, topic: "capacity" };
}

/** The last eclipse, with the file's length unless telemetry differs from it by more than its resolution. */
function typical(last: Span, { eclipseMin }: Section, inEclipse: Series): Span {
  const length = eclipseMin * MINUTE;
  const agrees = Math.abs(last.to - last.from - length) <= (cadence(inEclipse) ?? 0);
  return agrees ? { from: last.from, to: last.from + length } : last;
}

function examine(
  vehicle: Vehicle,
  section: Section,
  orbitMin: number,
  examination: DetectorInput,
): DetectorReport {
  const { now, series } = examination;
  const inEclipse = series("inEclipse");
  const seen = eclipsesSeen(inEclipse);
  const last = seen.at(-1);
  const sunlit = runsOf(inEclipse, (value) => value === 0, (section.eclipseMin * MINUTE) / 2).at(-1);
  // A whole orbit of sunlight is a season without eclipses.
  if (sunlit && sunlit.to - sunlit.from > orbitMin * MINUTE && sunlit.from >= (last?.from ?? 0))
    return { findings: [] };
  if (!last) return { findings: [], blind: "telemetry shows no whole eclipse to predict the next from" };

  const cells = cellsOf(vehicle, section, seen, examination);
  const eclipse = typical(last, section, inEclipse);
  const shed = series("lastShedAt");
  const ahead = { from: now, to: now + LOOK_AHEAD };
  const eclipses = eachOrbit(eclipse, orbitMin, ahead);
  const planned = settledActivities(vehicle).filter(
    (one) => eclipses.some((dark) => overlaps(one, dark)) && !telemetryNamesActivity(shed, one),
  );
  const [next] = eclipses.flatMap((dark) => overdrawn(cells, dark, planned, now) ?? []);
  const weak = weakInThemselves(cells, eclipse);
  // Two findings about the same cells draft one nonconformance.
  const findings = weak ? [next && { ...next, nonconformance: undefined }, weak] : [next];
  return { findings: findings.filter((finding) => finding !== undefined) };
}

function effect(section: Section): string {
  const eclipse = { from: 0, to: section.eclipseMin * MINUTE };
  const on = (basis: Basis) => {
    const battery = batteryOn(basis, section);
    const idlePct = depthPct(battery, eclipse, []);
    const spareWh = ((section.depthLimitPct - idlePct) / 100) * battery.voltageV * battery.capacityAh;
    return { idle: percent(idlePct), spareWh: formatTenths(Math.max(0, spareWh)) };
  };
  const [built, spec] = [on("as_built"), on("spec")];
  return `An eclipse takes ${built.idle} of the battery, against ${spec.idle} on the spec sheet. Under the ${section.depthLimitPct} % limit that leaves ${built.spareWh} Wh for activities, against ${spec.spareWh}.`;
}

/** A battery with less capacity than the power budget counts on. */
export const weakCells: DetectorFactory = (vehicle) => {
  const { battery, orbitMin } = vehicle;
  if (!battery || !orbitMin) return undefined;
  return {
    value: battery.capacityAh,
    needs: ["inEclipse", "batterySocPct", "batteryDrawW"],
    uses: ["lastShedAt"],
    lookBack: fittingSpan(vehicle, orbitMin),
    examine: (examination) => examine(vehicle, battery, orbitMin, examination),
    effect: () => effect(battery),
  };
};
