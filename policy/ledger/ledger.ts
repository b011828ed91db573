import type { Burn } from "../../physics/avoidance/burn.ts";
import type { Instant } from "../../physics/time.ts";
import type { Booking } from "../schedule/bookings.ts";
import type { ScheduleChange } from "../schedule/changes.ts";
import type { OutageForecast, Outages } from "../schedule/outages.ts";

/** What outlives a vehicle's incidents. */
export interface Ledger {
  opened: number;
  spentMps: number;
  lastBurnEndAt?: Instant;
  /** The latest burns, in the order in which they were recorded. Read them with `listBurns`. */
  burns?: LedgerBurn[];
  lastBurnNumber?: number;
  /** Kept here so that no plan has to wait for telemetry. */
  outageForecast?: OutageForecast;
  booking?: Booking;
  scheduleChanges?: ScheduleChange[];
  /** The burns that 0.1.0 moved. Nothing is added to it. */
  retimed?: { wasAt: Instant; endsAt: Instant }[];
}

export interface LedgerBurn {
  /** How an approver names it. No number is used twice. */
  number: number;
  endedAt: Instant;
  deltaVMps: number;
  /** Present if Gonogo flew it, for avoidance or as planned. Of any other, only the size is known. */
  flown?: { burn: Burn; incidentId: string; authorisedAt: Instant; isPlanned?: boolean };
}

/** A ledger of 0.1.0 has only a total, which stands as one burn at the time of its last. */
export const listBurns = ({ burns, lastBurnEndAt, spentMps }: Ledger): LedgerBurn[] =>
  burns ?? (lastBurnEndAt === undefined ? [] : [{ number: 1, endedAt: lastBurnEndAt, deltaVMps: spentMps }]);

/** More than a vehicle that thrusts on every orbit flies in the ten days for which a message can matter. */
const BURNS_KEPT = 200;

/** Sums of decimals are not exact, and a burn may use the budget to its end. */
export const ROUNDING_MPS = 1e-9;

export function addBurn(ledger: Ledger, burn: Omit<LedgerBurn, "number">): Ledger {
  const before = listBurns(ledger);
  const number = (ledger.lastBurnNumber ?? before.length) + 1;
  return {
    ...ledger,
    spentMps: ledger.spentMps + burn.deltaVMps,
    lastBurnEndAt: Math.max(ledger.lastBurnEndAt ?? 0, burn.endedAt),
    lastBurnNumber: number,
    burns: [...before, { ...burn, number }].slice(-BURNS_KEPT),
  };
}

export const findBurn = (ledger: Ledger, number: number): LedgerBurn | undefined =>
  listBurns(ledger).find((burn) => burn.number === number);

export function removeBurn(ledger: Ledger, number: number): Ledger {
  const before = listBurns(ledger);
  const burns = before.filter((burn) => burn.number !== number);
  const ends = burns.map(({ endedAt }) => endedAt);
  const leftMps = ledger.spentMps - (findBurn(ledger, number)?.deltaVMps ?? 0);
  return {
    ...ledger,
    spentMps: leftMps < ROUNDING_MPS ? 0 : leftMps,
    lastBurnEndAt: ends.length > 0 ? Math.max(...ends) : undefined,
    lastBurnNumber: ledger.lastBurnNumber ?? before.length,
    burns,
  };
}

/** What belongs to no incident: a burn flown outside Gonogo, booked contacts, or news of the star tracker. */
export type NewLedgerEvent =
  | { type: "BurnRecorded"; by: string; deltaVMps: number; endedAt: Instant }
  | { type: "BurnWithdrawn"; by: string; number: number; deltaVMps: number; endedAt: Instant }
  | { type: "ContactsBooked"; booking?: Booking }
  | { type: "OutagesPredicted"; outages: Outages };
