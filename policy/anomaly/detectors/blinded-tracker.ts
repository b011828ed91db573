import {
  fitBlindAngle,
  fitSunSwing,
  outageMin,
  outagesDuring,
  pointingErrorDeg,
  type Sighting,
  type SunSwing,
  sightings,
} from "../../../physics/subsystems/tracker.ts";
import { mean, within } from "../../../physics/telemetry/series.ts";
import { HOUR, type Instant, iso, MINUTE, overlaps, type Span } from "../../../physics/time.ts";
import type { Remedy } from "../../authority/proposal.ts";
import { formatSpeed, formatUtc } from "../../figures.ts";
import { provenance, valueOn } from "../../fleet/as-built.ts";
import type { NonconformanceDraft } from "../../fleet/record/nonconformance.ts";
import { NO_RECORD } from "../../fleet/record/tables.ts";
import { citeNonconformance } from "../../fleet/record/wording.ts";
import type { Activity } from "../../fleet/schedule.ts";
import type { Vehicle } from "../../fleet/vehicle.ts";
import type { Outages } from "../../schedule/outages.ts";
import { burnObstacles, settledActivities } from "../../schedule/schedule.ts";
import { draftNonconformanceFor, traceToRecords } from "../record-traces.ts";
import {
  type DetectedFault,
  type DetectorFactory,
  type DetectorInput,
  type DetectorReport,
  fittingSpan,
  LOOK_AHEAD,
  lastWhole,
  relaxedDeadline,
  telemetryNamesActivity,
} from "./detector.ts";

type Section = NonNullable<Vehicle["tracker"]>;

/** The onboard table is wrong when it is short by more than this. Angles are fitted to the whole degree. */
const TABLE_SLACK_DEG = 1;
/** A Sun angle that strays further than this from a steady swing cannot be predicted. */
const STEADY_RMS_DEG = 2;
/** Blind for more than this share of the time with the Sun clear, the tracker has some other fault. */
const UNEXPLAINED_SHARE = 0.25;

/** What is known of when the tracker is blind. */
interface Cone {
  vehicle: Vehicle;
  section: Section;
  tableDeg: number;
  /** The widest of the table, the record and the fit. */
  blindDeg: number;
  fit?: { blindDeg: number; explainedShare: number };
  /** Absent if it cannot be predicted. */
  sun?: SunSwing;
}

function coneOf(
  vehicle: Vehicle,
  section: Section,
  orbitMin: number,
  seen: Sighting[],
  { series }: DetectorInput,
): Cone {
  const angles = series("sunAngleDeg");
  const seenAt = angles.at(-1)?.at ?? 0;
  const sun = fitSunSwing(within(angles, { from: seenAt - 2 * orbitMin * MINUTE, to: seenAt }), orbitMin);
  const raw = fitBlindAngle(seen);
  const fit = raw && { ...raw, blindDeg: Math.round(raw.blindDeg) };
  const tableDeg = series("trackerExclusionDeg").at(-1)?.value ?? section.exclusionDeg.drawing;
  const blindDeg = Math.max(tableDeg, valueOn("as_built", section.exclusionDeg), fit?.blindDeg ?? 0);
  return {
    vehicle,
    section,
    tableDeg,
    blindDeg,
    fit,
    sun: sun && sun.rmsDeg <= STEADY_RMS_DEG ? sun : undefined,
  };
}

function angleLine({ fit, blindDeg, tableDeg }: Cone): string {
  const source =
    fit?.blindDeg === blindDeg ? ` (fits ${Math.floor(100 * fit.explainedShare)} % of samples)` : "";
  return `Blind within ${blindDeg}° of the Sun${source}; the onboard table assumes ${tableDeg}°`;
}

function recordLine(vehicle: Vehicle, { exclusionDeg }: Section): string {
  const { defects, skipped } = traceToRecords(vehicle, exclusionDeg);
  const clauses = [
    ...defects.slice(0, 1).map((defect) => citeNonconformance(vehicle.record ?? NO_RECORD, defect)),
    ...skipped.slice(0, 1).map(({ id, name }) => `${id} (${name}) was never run`),
  ];
  return clauses.join("; ") || provenance(exclusionDeg, "exclusion angle", "°");
}

/** What every finding about the cone has from the record. */
const traced = (
  { vehicle, section }: Cone,
  finding: Omit<DetectedFault, "records" | "propulsion">,
): DetectedFault => ({
  ...finding,
  lines: [...finding.lines, recordLine(vehicle, section)],
  records: traceToRecords(vehicle, section.exclusionDeg).ids,
  propulsion: false,
});

function widerThanDrawn({ vehicle, section, fit }: Cone): NonconformanceDraft | undefined {
  const { drawing } = section.exclusionDeg;
  if (!fit || fit.blindDeg <= drawing + TABLE_SLACK_DEG) return undefined;
  return draftNonconformanceFor(vehicle, section.exclusionDeg, {
    subsystem: "star tracker",
    summary: `The star tracker is blind within ${fit.blindDeg}° of the Sun, against ${drawing}° on the drawing.`,
    measured: { value: fit.blindDeg, unit: "deg" },
  });
}

const keepOut = ({ clearBeforeMin, clearAfterMin }: Section, outage: Span): Span => ({
  from: outage.from - clearBeforeMin * MINUTE,
  to: outage.to + clearAfterMin * MINUTE,
});

/** Moves a burn to the first whole minute that is clear of outages, blackouts and other burns. */
function retiming(
  { vehicle, section }: Cone,
  burn: Activity,
  outages: Span[],
  now: Instant,
): Remedy | undefined {
  const { burns, blackouts } = burnObstacles(
    vehicle,
    { from: burn.from, to: burn.from + LOOK_AHEAD },
    { moving: burn },
  );
  const taken = [...outages.map((outage) => keepOut(section, outage)), ...blackouts, ...burns];
  const slot = taken
    .map(({ to }) => Math.ceil(to / MINUTE) * MINUTE)
    .map((from) => ({ from, to: from + burn.to - burn.from }))
    .filter(({ from, to }) => from > burn.from && to < burn.from + LOOK_AHEAD)
    .sort((a, b) => a.from - b.from)
    .find((candidate) => !taken.some((span) => overlaps(span, candidate)));
  if (!slot) return undefined;
  return {
    action: "burn_retime",
    summary: `moving the ${formatUtc(burn.from, now)} ${burn.name} to ${formatUtc(slot.from, now)}`,
    values: {
      activity: burn.name,
      wasAt: iso(burn.from),
      startAt: iso(slot.from),
      delayMin: Math.round((slot.from - burn.from) / MINUTE),
    },
    deadline: burn.from,
    until: slot.to,
    asap: false,
  };
}

function blindBurn(cone: Cone, sun: SunSwing, burn: Activity, now: Instant): DetectedFault | undefined {
  const { section, blindDeg } = cone;
  const outages = outagesDuring(sun, blindDeg, {
    from: burn.from - LOOK_AHEAD,
    to: burn.to + 2 * LOOK_AHEAD,
  });
  const outage = outages.find((one) => overlaps(keepOut(section, one), burn));
  if (!outage) return undefined;
  const blindMin = (Math.min(Math.max(burn.from, outage.from), outage.to) - outage.from) / MINUTE;
  const harm =
    burn.from > outage.from && burn.from < outage.to
      ? `would point ${pointingErrorDeg(section, blindMin).toFixed(2)}° off, and needs ${section.burnNeedsDeg}°`
      : `must keep ${section.clearBeforeMin} min before an outage and ${section.clearAfterMin} min after`;
  const nearest = (time: Instant) => formatUtc(time + MINUTE / 2, now);
  return traced(cone, {
    title: "a planned burn meets a star-tracker outage",
    lines: [
      `No fix from ${nearest(outage.from)} to ${nearest(outage.to)}`,
      `The ${formatSpeed(burn.deltaVMps ?? 0)} ${burn.name} at ${formatUtc(burn.from, now)} ${harm}`,
      angleLine(cone),
    ],
    urgent: true,
    remedy: retiming(cone, burn, outages, now),
  });
}

function wrongTable(cone: Cone, examination: DetectorInput): DetectedFault | undefined {
  const { blindDeg, tableDeg, sun } = cone;
  if (blindDeg <= tableDeg + TABLE_SLACK_DEG) return undefined;
  const minutes = (swing: SunSwing, deg: number) => `${outageMin(swing, deg).toFixed(0)} min`;
  const cost = sun
    ? [`That is ${minutes(sun, blindDeg)} an orbit without a fix; by the table, ${minutes(sun, tableDeg)}`]
    : [];
  return traced(cone, {
    topic: "table",
    title: "the star tracker's onboard table is wrong",
    lines: [angleLine(cone), ...cost],
    urgent: false,
    // This finding is about the cone itself, so it alone drafts one, however many burns have to move.
    nonconformance: widerThanDrawn(cone),
    remedy: {
      action: "onboard_table_update",
      summary: `setting the onboard Sun exclusion to ${blindDeg}°`,
      values: { exclusionDeg: blindDeg },
      deadline: relaxedDeadline(examination),
      asap: true,
    },
  });
}

function unexplained(cone: Cone, seen: Sighting[], burns: Activity[]): DetectedFault | undefined {
  const share = mean(
    seen.filter(({ angleDeg }) => angleDeg > cone.blindDeg).map(({ blind }) => Number(blind)),
  );
  if (!(share > UNEXPLAINED_SHARE)) return undefined;
  return traced(cone, {
    topic: "unexplained",
    title: "the star tracker loses its fix with the Sun clear",
    lines: [
      `No fix in ${(100 * share).toFixed(0)} % of samples with the Sun more than ${cone.blindDeg}° away`,
    ],
    urgent: burns.length > 0,
  });
}

function outagesOf({ section, sun, blindDeg }: Cone, erratic: boolean): Outages {
  if (erratic) return { status: "unknown", reason: "the tracker loses its fix with the Sun clear" };
  if (!sun) return { status: "unknown", reason: "the Sun angle is not steady" };
  const [outage] = outagesDuring(sun, blindDeg, { from: sun.leastAt, to: sun.leastAt + 1 });
  return outage
    ? { status: "each_orbit", keepOut: keepOut(section, outage), orbitMin: sun.orbitMin }
    : { status: "none" };
}

function examine(
  vehicle: Vehicle,
  section: Section,
  orbitMin: number,
  examination: DetectorInput,
): DetectorReport {
  const { now, series } = examination;
  // The cone is fitted to whole hours, so that it does not waver from one look to the next.
  const settled = {
    from: lastWhole(HOUR, now - fittingSpan(vehicle, orbitMin)) + HOUR,
    to: lastWhole(HOUR, now),
  };
  const seen = sightings(series("sunAngleDeg"), within(series("trackerValid"), settled));
  const cone = coneOf(vehicle, section, orbitMin, seen, examination);
  const { sun } = cone;
  const burns = settledActivities(vehicle)
    .filter(({ deltaVMps, from }) => deltaVMps && from > now && from < now + LOOK_AHEAD)
    .filter((burn) => !telemetryNamesActivity(series("lastRetimedAt"), burn))
    .sort((a, b) => a.from - b.from);
  const [next] = sun ? burns.flatMap((burn) => blindBurn(cone, sun, burn, now) ?? []) : [];
  const erratic = unexplained(cone, seen, burns);
  return {
    findings: [next, wrongTable(cone, examination), erratic].filter((one) => one !== undefined),
    outages: outagesOf(cone, erratic !== undefined),
    blind:
      burns.length > 0 && !sun
        ? "the Sun angle is not steady enough to predict outages for a planned burn"
        : undefined,
  };
}

function effect(vehicle: Vehicle, { exclusionDeg, clearBeforeMin, clearAfterMin }: Section): string {
  const { drawing, measured } = exclusionDeg;
  const [skipped] = traceToRecords(vehicle, exclusionDeg).skipped;
  const known =
    measured === undefined
      ? `The tracker may be blind further from the Sun than the drawing's ${drawing}°, which nobody measured${skipped ? ` (${skipped.id} was never run)` : ""}. The angle is fitted from outages in orbit.`
      : `The tracker is blind within ${measured}° of the Sun, against ${drawing}° on the drawing.`;
  return `${known} Planned burns must keep ${clearBeforeMin} min before an outage and ${clearAfterMin} min after.`;
}

/** A star tracker that the Sun blinds from further off than the onboard table assumes. */
export const blindedTracker: DetectorFactory = (vehicle) => {
  const { tracker, orbitMin } = vehicle;
  if (!tracker || !orbitMin) return undefined;
  return {
    value: tracker.exclusionDeg,
    needs: ["sunAngleDeg", "trackerValid"],
    uses: ["trackerExclusionDeg", "lastRetimedAt"],
    lookBack: fittingSpan(vehicle, orbitMin),
    examine: (examination) => examine(vehicle, tracker, orbitMin, examination),
    effect: () => effect(vehicle, tracker),
  };
};
