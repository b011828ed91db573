import { baseLoadW, depthPct } from "../../../physics/subsystems/battery.ts";
import { afterBurning, leakPsiPerDay, ullageL, warmth } from "../../../physics/subsystems/tank.ts";
import { sunAngleDeg } from "../../../physics/subsystems/tracker.ts";
import { DAY, type Instant, MINUTE } from "../../../physics/time.ts";
import { valueOn } from "../../../policy/fleet/as-built.ts";
import type { Activity } from "../../../policy/fleet/schedule.ts";
import { drainSensors, housekeeping } from "./drain.ts";
import { bedAt, type OnBoard, type Sensors, settingOf } from "./on-board.ts";
import { atMinute, holds, type Truth } from "./truth.ts";

/** How far the tank warms and cools over an orbit. */
const THERMAL_SWING_C = 1.5;
/** The thermal cycle of a vehicle whose file gives no orbit. */
const TYPICAL_ORBIT_MIN = 100;

function propulsion(truth: Truth): Sensors {
  return {
    bedTempC: { read: (board, at) => bedAt(truth, board, at) },
    heaterOn: { read: ({ heater }) => Number(heater.on) },
    burnLoaded: { read: ({ queue }) => queue.filter(({ burn }) => burn).length },
    lastBurnAt: { read: ({ lastBurnAt }) => lastBurnAt },
    lastBurnMps: { read: ({ lastBurnMps }) => lastBurnMps },
  };
}

function tank(truth: Truth): Sensors {
  const { tank: section, massKg, orbitMin = TYPICAL_ORBIT_MIN } = truth.vehicle;
  if (!section) return {};
  const full = { ...section, massKg };
  const recorded = valueOn("as_built", section.leakSccS);
  const onset = truth.leakFromMin === undefined ? section.asOf : atMinute(truth, truth.leakFromMin);
  const lostPsi = (sccS: number, elapsed: number) => (leakPsiPerDay(full, sccS) * elapsed) / DAY;
  const tempC = (at: Instant) =>
    section.referenceC +
    THERMAL_SWING_C * Math.sin((2 * Math.PI * (at - truth.startsAt)) / (orbitMin * MINUTE));

  function pressurePsia(board: OnBoard, at: Instant): number {
    const isolation = settingOf(board, "leakIsolated", at);
    const until = isolation?.value ? isolation.at : at;
    const early = lostPsi(recorded, Math.min(onset, until) - full.asOf);
    const late = lostPsi(truth.leakSccS ?? recorded, Math.max(0, until - onset));
    const expansion = board.flownMps > 0 ? ullageL(afterBurning(full, board.flownMps)) / ullageL(full) : 1;
    return (Math.max(0, full.pressurePsia - early - late) / expansion) * warmth(full, tempC(at));
  }
  return {
    tankPressurePsia: { read: pressurePsia, sigma: 0.006 },
    tankTempC: { read: (_, at) => tempC(at), sigma: 0.004 },
  };
}

/** An activity does not run if it was shed or moved, or the payload was off, by its start. */
const dropped = (board: OnBoard, { from }: Activity): boolean =>
  board.settings.some(
    ({ action, value, at }) =>
      at <= from && (value === from || action === "disable_payload" || action === "enter_safe_mode"),
  );

function battery(truth: Truth): Sensors {
  const { battery: section, orbitMin, schedule } = truth.vehicle;
  if (!section || !orbitMin) return {};
  const cells = { ...section, capacityAh: truth.capacityAh ?? valueOn("as_built", section.capacityAh) };
  const [period, length] = [orbitMin * MINUTE, section.eclipseMin * MINUTE];
  const first = atMinute(truth, truth.eclipseAtMin);
  const enteredAt = (at: Instant) => first + Math.floor((at - first) / period) * period;
  const dark = (at: Instant) => at - enteredAt(at) < length;
  const running = (board: OnBoard) => schedule.filter((activity) => !dropped(board, activity));

  function socPct(board: OnBoard, at: Instant): number {
    const from = enteredAt(at);
    const usedPct = depthPct(cells, { from, to: Math.min(at, from + length) }, running(board));
    // It is full again halfway through the sunlight.
    const recharged = Math.min(1, Math.max(0, (2 * (at - from - length)) / (period - length)));
    return Math.max(0, 100 - usedPct * (1 - recharged));
  }
  const drawW = (board: OnBoard, at: Instant): number =>
    running(board).reduce((total, one) => total + (holds(one, at) ? one.powerW : 0), baseLoadW(cells));
  return {
    inEclipse: { read: (_, at) => Number(dark(at)) },
    batterySocPct: { read: socPct, sigma: 0.1 },
    batteryDrawW: { read: (board, at) => (dark(at) ? drawW(board, at) : 0), sigma: 0.5 },
  };
}

function tracker(truth: Truth): Sensors {
  const { tracker: section, orbitMin } = truth.vehicle;
  if (!section || !orbitMin) return {};
  const sun = { ...truth.sunAngle, leastAt: atMinute(truth, truth.sunAngle.leastAtMin), orbitMin };
  const blindDeg = truth.exclusionDeg ?? valueOn("as_built", section.exclusionDeg);
  return {
    sunAngleDeg: { read: (_, at) => sunAngleDeg(sun, at), sigma: 0.05 },
    trackerValid: { read: (_, at) => Number(sunAngleDeg(sun, at) >= blindDeg) },
    trackerExclusionDeg: {
      read: (board, at) => settingOf(board, "trackerExclusionDeg", at)?.value ?? section.exclusionDeg.drawing,
    },
  };
}

/** The sensors of the subsystems in a vehicle's file. */
export const sensorsOf = (truth: Truth): Sensors => ({
  ...propulsion(truth),
  ...tank(truth),
  ...drainSensors(truth, battery(truth)),
  ...housekeeping(truth),
  ...tracker(truth),
});
