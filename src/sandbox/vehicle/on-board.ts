import { type Burn, burnEnd } from "../../../physics/avoidance/burn.ts";
import { magnitude } from "../../../physics/orbit/vector.ts";
import { bedC, type Heater } from "../../../physics/subsystems/heater.ts";
import { type Instant, MINUTE, type Span } from "../../../physics/time.ts";
import { type Action, BURN } from "../../../policy/fleet/actions.ts";
import { heaterOf } from "../../../policy/fleet/burn-preparation.ts";
import type { Truth } from "./truth.ts";

/** A command as the vehicle got it. */
export interface Uplinked {
  id: string;
  vehicle: string;
  action: Action;
  step: string;
  sentAt: Instant;
  arrivesAt: Instant;
  /** Its time tag. */
  executeAt?: Instant;
  passes?: Span[];
  burn?: Burn;
  /** The reading that a procedure's step leads to, how long after it executes, and a value that it might have had. */
  sets?: { field: string; value: number; after: number; before?: number };
  /** The id of the command that it takes back. */
  undoes?: string;
  /** The vehicle accepted it and did nothing. */
  ignored?: boolean;
}

/** What commands have made of the vehicle. */
export interface OnBoard {
  heater: { on: boolean; atC: number; since: Instant };
  /** The time-tagged commands that wait on board, soonest first. One with no burn is a preheat. */
  queue: { id: string; at: Instant; burn?: Burn }[];
  lastBurnAt: Instant;
  lastBurnMps: number;
  flownMps: number;
  /** What procedures have set or will set, in order of time. */
  settings: { id: string; action: Action; field: string; value: number; at: Instant }[];
}

function heaterIn({ vehicle, heaterResistanceOhm }: Truth): Heater | undefined {
  const recorded = heaterOf(vehicle, "as_built");
  return recorded && { ...recorded, resistanceOhm: heaterResistanceOhm ?? recorded.resistanceOhm };
}

export function bedAt(truth: Truth, board: OnBoard, at: Instant): number {
  const heater = heaterIn(truth);
  return heater ? bedC(heater, board.heater, (at - board.heater.since) / MINUTE) : 0;
}

const switched = (truth: Truth, board: OnBoard, on: boolean, at: Instant): OnBoard => ({
  ...board,
  heater: { on, atC: bedAt(truth, board, at), since: at },
});

/** Ends a burn at `at`, with whatever it has delivered by then. A cold bed inhibits it. */
function fired(truth: Truth, board: OnBoard, burn: Burn, at: Instant): OnBoard {
  const { heater } = truth.vehicle;
  if (at <= burn.startAt || (heater && bedAt(truth, board, burn.startAt) < heater.readyC)) return board;
  const share = Math.min(1, (at - burn.startAt) / (burnEnd(burn) - burn.startAt));
  const lastBurnMps = magnitude(burn.deltaVMps) * share * truth.thrustShare;
  const flown = { ...board, lastBurnAt: burn.startAt, lastBurnMps, flownMps: board.flownMps + lastBurnMps };
  return switched(truth, flown, false, at);
}

/** Lets time pass, and with it the time tags. */
function coasted(truth: Truth, board: OnBoard, to: Instant): OnBoard {
  const [first, ...queue] = board.queue;
  if (!first || first.at > to) return board;
  const rest = { ...board, queue };
  return coasted(
    truth,
    first.burn ? fired(truth, rest, first.burn, first.at) : switched(truth, rest, true, first.at),
    to,
  );
}

const executesAt = ({ arrivesAt, executeAt = 0 }: Uplinked): Instant => Math.max(arrivesAt, executeAt);

/** An undo deletes its step's setting if that has not yet come about. */
function obeyStep(board: OnBoard, command: Uplinked): OnBoard {
  const { id, action, arrivesAt, sets, undoes } = command;
  const kept = board.settings.filter((setting) => setting.id !== undoes || setting.at <= arrivesAt);
  const added = sets
    ? [{ id, action, field: sets.field, value: sets.value, at: executesAt(command) + sets.after }]
    : [];
  return { ...board, settings: [...kept, ...added].sort((a, b) => a.at - b.at) };
}

function obeyPropulsion(truth: Truth, board: OnBoard, command: Uplinked): OnBoard {
  const { id, step, arrivesAt, burn, undoes } = command;
  const queued = (entry: OnBoard["queue"][number]) => ({
    ...board,
    queue: [...board.queue, entry].sort((a, b) => a.at - b.at),
  });
  if (burn) {
    const loaded = { ...burn, startAt: Math.max(burn.startAt, arrivesAt) };
    return queued({ id, at: burnEnd(loaded), burn: loaded });
  }
  if (step.startsWith("preheat")) return queued({ id, at: executesAt(command) });
  if (step.startsWith("heater_off"))
    return switched(truth, { ...board, queue: board.queue.filter((entry) => entry.burn) }, false, arrivesAt);
  const undone = board.queue.find((entry) => entry.id === undoes);
  const rest = { ...board, queue: board.queue.filter((entry) => entry !== undone) };
  return undone?.burn ? fired(truth, rest, undone.burn, arrivesAt) : rest;
}

const PROPULSION_READINGS = ["bedTempC", "heaterOn", "burnLoaded"];

function obeyed(truth: Truth, board: OnBoard, command: Uplinked): OnBoard {
  if (command.ignored) return board;
  if (!command.burn && command.action !== BURN) return obeyStep(board, command);
  // The propulsion model takes back any of its readings that a procedure has set.
  const settings = board.settings.filter(({ field }) => !PROPULSION_READINGS.includes(field));
  return obeyPropulsion(truth, { ...board, settings }, command);
}

/** The state at any time. It follows from the commands alone, so they are all that a restart needs to keep. */
export function stateOnBoard(truth: Truth, commands: Uplinked[]): (at: Instant) => OnBoard {
  const idle: OnBoard = {
    heater: { on: false, atC: truth.vehicle.heater?.coldC ?? 0, since: 0 },
    queue: [],
    lastBurnAt: 0,
    lastBurnMps: 0,
    flownMps: 0,
    settings: [],
  };
  const states: { since: Instant; board: OnBoard }[] = [];
  for (const command of commands) {
    const before = coasted(truth, states.at(-1)?.board ?? idle, command.arrivesAt);
    states.push({ since: command.arrivesAt, board: obeyed(truth, before, command) });
  }
  return (at) => coasted(truth, states.findLast(({ since }) => since <= at)?.board ?? idle, at);
}

/** The setting of a field that is in force. */
export const settingOf = ({ settings }: OnBoard, field: string, at: Instant) =>
  settings.findLast((setting) => setting.field === field && setting.at <= at);

export interface Sensor {
  read(board: OnBoard, at: Instant): number;
  /** The standard deviation of its noise. */
  sigma?: number;
}

export type Sensors = Record<string, Sensor>;
