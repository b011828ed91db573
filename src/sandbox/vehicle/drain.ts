import { HOUR, type Instant, MINUTE } from "../../../physics/time.ts";
import { valueOn } from "../../../policy/fleet/as-built.ts";
import type { OnBoard, Sensors } from "./on-board.ts";
import { atMinute, holds, type Truth } from "./truth.ts";

const COMPUTER_C = 28;
/** How much the computer warms in a drain, and how soon. */
const DRAIN_WARMING = { byC: 17, overMin: 90 };

/** When one of these actions first took effect. */
const shedAt = ({ settings }: OnBoard, actions: string[]): Instant =>
  Math.min(...settings.filter(({ action }) => actions.includes(action)).map(({ at }) => at));

/** The battery's sensors, which a drain takes over from its start. */
export function drainSensors(truth: Truth, cycling: Sensors): Sensors {
  const { drain, vehicle } = truth;
  const { batterySocPct: soc, batteryDrawW: draw } = cycling;
  if (!drain || !vehicle.battery || !soc || !draw) return cycling;
  const from = atMinute(truth, drain.fromMin);
  const capacityWh =
    vehicle.battery.voltageV * (truth.capacityAh ?? valueOn("as_built", vehicle.battery.capacityAh));
  const changes = (board: OnBoard) => [
    { since: from, powerW: drain.netW },
    ...(vehicle.flightRules?.loads ?? []).map(({ powerW, shedBy }) => ({
      since: Math.max(from, shedAt(board, shedBy)),
      powerW: -powerW,
    })),
  ];
  const drawW = (board: OnBoard, at: Instant): number =>
    changes(board).reduce((sum, { since, powerW }) => sum + (since <= at ? powerW : 0), 0);
  function socPct(board: OnBoard, at: Instant): number {
    const lostWh = changes(board).reduce(
      (sum, { since, powerW }) => sum + (powerW * Math.max(0, at - since)) / HOUR,
      0,
    );
    return Math.min(100, Math.max(0, (soc?.read(board, from) ?? 100) - (100 * lostWh) / capacityWh));
  }
  return {
    ...cycling,
    batterySocPct: { ...soc, read: (board, at) => (at < from ? soc.read : socPct)(board, at) },
    batteryDrawW: { ...draw, read: (board, at) => (at < from ? draw.read : drawW)(board, at) },
  };
}

/** Readings that only flight rules use. */
export function housekeeping(truth: Truth): Sensors {
  const { drain, vehicle } = truth;
  if (!vehicle.flightRules) return {};
  const drainedMin = (at: Instant) => (drain ? Math.max(0, at - atMinute(truth, drain.fromMin)) / MINUTE : 0);
  const warmingC = (at: Instant) =>
    DRAIN_WARMING.byC * (1 - Math.exp(-drainedMin(at) / DRAIN_WARMING.overMin));
  const downlinks = vehicle.schedule.filter(({ name }) => name === "downlink");
  return {
    computerTempC: { read: (_, at) => COMPUTER_C + warmingC(at), sigma: 0.2 },
    downlinkWindow: { read: (_, at) => Number(downlinks.some((one) => holds(one, at))) },
    payloadEnabled: {
      read: (board, at) => Number(at < shedAt(board, ["disable_payload", "enter_safe_mode"])),
    },
  };
}
