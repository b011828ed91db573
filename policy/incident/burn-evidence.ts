import { type Burn, burnEnd } from "../../physics/avoidance/burn.ts";
import { magnitude } from "../../physics/orbit/vector.ts";
import { type Instant, MINUTE, SECOND, type Span } from "../../physics/time.ts";
import type { ReportedBurn } from "../procedure/sequence.ts";
import { scheduledBurns } from "../schedule/schedule.ts";
import type { IncidentContext } from "./context.ts";
import { listBurns } from "./incident.ts";

// Telemetry tells only of the vehicle's last burn, which after a gap need not be the one that was commanded.

/** Allows for the delay of a command that was sent at its last moment, and for the clock on board. */
const TIMING_SLACK = MINUTE;

/** A burn can be cut short by any amount, but no thruster delivers this many times what it was asked for. */
const MOST_DELIVERED_SHARE = 1.5;

export const fitsInTime = ({ startAt }: ReportedBurn, burn: Burn, lateS: number): boolean =>
  burn.startAt - SECOND <= startAt && startAt <= burn.startAt + lateS * SECOND + TIMING_SLACK;

export const fitsInSize = ({ deltaVMps }: ReportedBurn, burn: Burn): boolean =>
  deltaVMps > 0 && deltaVMps <= MOST_DELIVERED_SHARE * magnitude(burn.deltaVMps);

/** Telemetry does not say how long a burn lasted, so it is taken to have had the thrust of the commanded one. */
export const estimateEnd = ({ startAt, deltaVMps }: ReportedBurn, commanded: Burn): Instant =>
  burnEnd({
    ...commanded,
    startAt,
    durationS: (commanded.durationS * deltaVMps) / magnitude(commanded.deltaVMps),
  });

/** Whether the ledger already has a burn that ended in this span. */
export const isInLedger = ({ state }: IncidentContext, { from, to }: Span): boolean =>
  listBurns(state.ledger).some(({ endedAt }) => from <= endedAt && endedAt <= to + TIMING_SLACK);

/** Whether a burn was scheduled to start about then. */
export const isScheduled = ({ vehicle }: IncidentContext, { startAt }: ReportedBurn): boolean =>
  !!vehicle &&
  scheduledBurns(vehicle, { from: startAt - TIMING_SLACK, to: startAt + TIMING_SLACK }).length > 0;
