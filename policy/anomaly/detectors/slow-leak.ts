import { averageByHour, coastingPressures, pressureTrend } from "../../../physics/subsystems/leak.ts";
import { afterBurning, leakSccS, leftAfterMps, type Tank } from "../../../physics/subsystems/tank.ts";
import { median, type Series, within } from "../../../physics/telemetry/series.ts";
import type { Trend } from "../../../physics/telemetry/trend.ts";
import { DAY, HOUR, type Instant } from "../../../physics/time.ts";
import { figure, provenance, valueOn } from "../../fleet/as-built.ts";
import { NO_RECORD, type Nonconformance } from "../../fleet/record/tables.ts";
import { convertUnit } from "../../fleet/record/units.ts";
import { citeNonconformance } from "../../fleet/record/wording.ts";
import type { Vehicle } from "../../fleet/vehicle.ts";
import { draftNonconformanceFor, traceToRecords } from "../record-traces.ts";
import {
  type DetectorFactory,
  type DetectorInput,
  type DetectorReport,
  lastWhole,
  relaxedDeadline,
} from "./detector.ts";

type Section = NonNullable<Vehicle["tank"]>;

const WEEK = 7 * DAY;
/** A week's fit needs this many hours with data. */
const LEAST_HOURS = 48;
/** An alarm stands until this many hourly fits in a row have been quiet. */
const HOLD_HOURS = 24;
/** A fall must pass the alarm by this many standard errors. */
const SIGMAS = 4;
/** Long enough to span the orbit's thermal cycle, short enough to catch a fast leak. */
const RECENTLY = 3 * HOUR;
/** A leak that would stop the thruster sooner than this does not wait for the morning. */
const URGENT_DAYS = 30;
/** A ground test and a fit in orbit agree if they are this near. */
const MATCH_SHARE = 0.15;

const UNIT = "scc/s";

const ISOLATED = {
  unproven: {
    note: `telemetry shows the leak isolated, and it takes ${LEAST_HOURS} h of pressure to see whether that stopped it`,
    isUnproven: true,
  },
  proven: { note: `the leak is isolated, and ${LEAST_HOURS} h of pressure show no further fall` },
};

/** A leak as fitted, which every figure of the finding follows from. */
interface Leak extends Trend {
  over: string;
  pressurePsia: number;
  urgent: boolean;
}

const falls = (trend: Trend | undefined, psiPerDay: number): boolean =>
  trend !== undefined && trend.slope + SIGMAS * trend.error < -psiPerDay;

function leakIn(stretches: Series[], section: Section, now: Instant): Leak | undefined {
  const { alarmPsiPerDay, leastFeedPsia } = section;
  const latest = stretches.flat().slice(-5);
  const pressurePsia = median(latest.map(({ value }) => value));
  const seenAt = latest.at(-1)?.at ?? now;
  if (pressurePsia === undefined) return undefined;
  const urgentPsiPerDay = Math.max(pressurePsia, leastFeedPsia) / URGENT_DAYS;

  const recent = pressureTrend(stretches, { from: seenAt - RECENTLY, to: seenAt }, 6);
  if (recent && falls(recent, urgentPsiPerDay)) return { ...recent, over: "3 h", pressurePsia, urgent: true };

  const hours = averageByHour(stretches);
  const weeks = Array.from({ length: HOLD_HOURS }, (_, back) => {
    const to = lastWhole(HOUR, seenAt) - back * HOUR;
    return pressureTrend(hours, { from: to - WEEK, to }, LEAST_HOURS);
  });
  const week = weeks.find((fit) => fit !== undefined);
  const starved = pressurePsia < leastFeedPsia;
  if (!week || !(starved || weeks.some((fit) => falls(fit, alarmPsiPerDay)))) return undefined;
  return { ...week, over: "7 days", pressurePsia, urgent: starved || -week.slope > urgentPsiPerDay };
}

const rateOf = ({ measured, unit }: Nonconformance): number | undefined =>
  measured === undefined ? undefined : convertUnit(measured, unit, UNIT);

function recordLine(vehicle: Vehicle, section: Section, sccS: number): string {
  const { record = NO_RECORD } = vehicle;
  const match = traceToRecords(vehicle, section.leakSccS).defects.find(
    (defect) => Math.abs((rateOf(defect) ?? 0) - sccS) < MATCH_SHARE * sccS,
  );
  const rate = `That is ${sccS.toExponential(1)} ${UNIT}`;
  return match
    ? `${rate}, which matches ${citeNonconformance(record, match)}`
    : `${rate}, and no nonconformance matches it (${provenance(section.leakSccS, "leak", UNIT)})`;
}

const whole = (mps: number): string => mps.toFixed(0);

function describeFall({ slope, over }: Leak): string {
  const digits = Math.min(6, Math.max(0, 1 - Math.floor(Math.log10(Math.abs(slope) || 1))));
  return `${(-slope).toFixed(digits)} psi a day over ${over}, well beyond the sensor's noise`;
}

function findingOf(vehicle: Vehicle, section: Section, tank: Tank, leak: Leak, examination: DetectorInput) {
  const sccS = leakSccS(tank, Math.max(0, -leak.slope));
  const days = (section.endOfLife - examination.now) / DAY;
  const left = (rate: number) => whole(leftAfterMps(tank, leak.pressurePsia, rate, days));
  const [spec, built] = [valueOn("spec", section.leakSccS), valueOn("as_built", section.leakSccS)];
  const outlook = `about ${left(sccS)} m/s is left at end of life, against ${section.requiredMps} m/s required`;
  const fall = describeFall(leak);
  return {
    title:
      leak.pressurePsia < section.leastFeedPsia
        ? "tank pressure is too low to burn"
        : "tank pressure is falling",
    lines: [
      `${whole(leak.pressurePsia)} psia, falling ${fall}; the alarm is at ${section.alarmPsiPerDay} psi a day`,
      recordLine(vehicle, section, sccS),
      `At this rate ${outlook}`,
      `The spec sheet's leak would leave ${left(spec)} m/s, and the as-built one ${left(built)} m/s`,
    ],
    records: traceToRecords(vehicle, section.leakSccS).ids,
    propulsion: true,
    urgent: leak.urgent,
    nonconformance: draftNonconformanceFor(vehicle, section.leakSccS, {
      subsystem: "tank",
      summary: `Tank pressure fell ${fall}. At that rate ${outlook}.`,
      measured: { value: Number(sccS.toPrecision(2)), unit: UNIT },
    }),
  };
}

/** When the isolation that telemetry now shows was first seen. */
function isolatedSince(isolated: Series): Instant | undefined {
  return isolated[isolated.findLastIndex(({ value }) => value === 0) + 1]?.at;
}

/** Whether there are enough hours with data for a fit of the week up to a time. */
const hasTrend = (stretches: Series[], to: Instant): boolean =>
  pressureTrend(averageByHour(stretches), { from: to - WEEK, to }, LEAST_HOURS) !== undefined;

function examine(vehicle: Vehicle, section: Section, examination: DetectorInput): DetectorReport {
  const { now, series, spentMps, nextContactAt = now } = examination;
  const tank = afterBurning({ ...section, massKg: vehicle.massKg }, spentMps);
  const stretches = coastingPressures(tank, {
    pressurePsia: series("tankPressurePsia"),
    tempC: series("tankTempC"),
    lastBurnAt: series("lastBurnAt"),
  });
  const blind = hasTrend(stretches, now)
    ? undefined
    : `a trend needs ${LEAST_HOURS} h of tank pressure in the last week`;

  // Once the leak is isolated only later samples count. If they fall too, the procedure has been tried.
  const since = isolatedSince(series("leakIsolated"));
  const counted = stretches.map((stretch) => within(stretch, { from: since ?? 0, to: now }));
  const leak = leakIn(counted, section, now);
  if (!leak) {
    const remedied = hasTrend(counted, lastWhole(HOUR, counted.flat().at(-1)?.at ?? now))
      ? ISOLATED.proven
      : ISOLATED.unproven;
    return { findings: [], blind, remedied: since === undefined ? undefined : remedied };
  }
  const finding = findingOf(vehicle, section, tank, leak, examination);
  if (since !== undefined)
    return { findings: [{ ...finding, title: `${finding.title}, though isolated` }], blind };
  const deadline = leak.urgent
    ? lastWhole(HOUR, Math.max(now, nextContactAt)) + 3 * HOUR
    : relaxedDeadline(examination);
  const remedy = {
    action: "propulsion_procedure",
    summary: "isolating the leak",
    values: {},
    deadline,
    asap: true,
  } as const;
  return { findings: [{ ...finding, remedy }], blind };
}

function effect({ massKg }: Vehicle, section: Section, defect: Nonconformance): string {
  const days = (section.endOfLife - section.asOf) / DAY;
  const left = (sccS: number) =>
    whole(leftAfterMps({ ...section, massKg }, section.pressurePsia, sccS, days));
  const [spec, built] = [valueOn("spec", section.leakSccS), valueOn("as_built", section.leakSccS)];
  const asBuilt = `As built (${figure(built)} ${UNIT}), ${left(built)} m/s is left at end of life; the spec sheet gives ${left(spec)}, and ${section.requiredMps} is required.`;
  const rate = rateOf(defect) ?? 0;
  return rate > built ? `${asBuilt} A leak like this one would leave ${left(rate)} m/s.` : asBuilt;
}

/** Pressurant leaving a blowdown tank, and with it the delta-v that the mission counts on. */
export const slowLeak: DetectorFactory = (vehicle) => {
  const { tank } = vehicle;
  return (
    tank && {
      value: tank.leakSccS,
      needs: ["tankPressurePsia", "tankTempC", "lastBurnAt"],
      uses: ["leakIsolated"],
      lookBack: WEEK + (HOLD_HOURS + 1) * HOUR,
      examine: (examination) => examine(vehicle, tank, examination),
      effect: (defect) => effect(vehicle, tank, defect),
    }
  );
};
