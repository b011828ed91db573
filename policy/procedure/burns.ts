import { type Burn, burnEnd } from "../../physics/avoidance/burn.ts";
import { magnitude } from "../../physics/orbit/vector.ts";
import { type Instant, MINUTE, SECOND, type Span } from "../../physics/time.ts";
import type { IncidentContext } from "../incident/context.ts";
import type { NewEvent } from "../incident/events.ts";
import { liveSequence } from "../incident/incident.ts";
import type { TelemetrySample } from "../incident/inputs.ts";
import { listCommanded } from "../incident/rule-inputs.ts";
import { listBurns } from "../ledger/ledger.ts";
import { scheduledBurns } from "../schedule/schedule.ts";
import { changeStatus } from "./events.ts";
import { type Command, isInFlight, mayBeOnBoard, type ReportedBurn, type Sequence } from "./sequence.ts";
import { burnOf, type Evidence } from "./steps.ts";

// Telemetry tells only of the vehicle's last burn, which after a gap need not be the one that was commanded.

/** Allows for the delay of a command that was sent at its last moment, and for the clock on board. */
const TIMING_SLACK = MINUTE;

/** A burn can be cut short by any amount, but no thruster delivers this many times what it was asked for. */
const MOST_DELIVERED_SHARE = 1.5;

const fitsInTime = ({ startAt }: ReportedBurn, burn: Burn, lateS: number): boolean =>
  burn.startAt - SECOND <= startAt && startAt <= burn.startAt + lateS * SECOND + TIMING_SLACK;

const fitsInSize = ({ deltaVMps }: ReportedBurn, burn: Burn): boolean =>
  deltaVMps > 0 && deltaVMps <= MOST_DELIVERED_SHARE * magnitude(burn.deltaVMps);

/** Telemetry does not say how long a burn lasted, so it is taken to have had the thrust of the commanded one. */
const estimateEnd = ({ startAt, deltaVMps }: ReportedBurn, commanded: Burn): Instant =>
  burnEnd({
    ...commanded,
    startAt,
    durationS: (commanded.durationS * deltaVMps) / magnitude(commanded.deltaVMps),
  });

/** Whether the ledger already has a burn that ended in this span. */
const isInLedger = ({ state }: IncidentContext, { from, to }: Span): boolean =>
  listBurns(state.ledger).some(({ endedAt }) => from <= endedAt && endedAt <= to + TIMING_SLACK);

/** Whether a burn was scheduled to start about then. */
const isScheduled = ({ vehicle }: IncidentContext, { startAt }: ReportedBurn): boolean =>
  !!vehicle &&
  scheduledBurns(vehicle, { from: startAt - TIMING_SLACK, to: startAt + TIMING_SLACK }).length > 0;

/** A burn is done, and is charged as it came out: in the commanded direction, with the delta-v that was delivered. */
export function recordFlown(
  command: Command,
  burn: Burn,
  { deltaVMps = magnitude(burn.deltaVMps), startAt = burn.startAt }: Partial<ReportedBurn>,
  { by, reason, page, unseen }: { by?: string; reason?: string; page?: string[]; unseen?: boolean } = {},
): NewEvent[] {
  const share = deltaVMps / magnitude(burn.deltaVMps);
  const { r, t, n } = burn.deltaVMps;
  const flown = {
    startAt,
    durationS: burn.durationS * Math.min(share, 1),
    deltaVMps: { r: r * share, t: t * share, n: n * share },
  };
  return [
    changeStatus(command, "done", { by, reason }),
    { type: "BurnFlown", commandId: command.id, burn: flown, by, page, unseen },
  ];
}

/** The burn of this sequence that a reported one started with, if any. */
const findCommanded = ({ commands }: Sequence, reported: ReportedBurn): Burn | undefined =>
  commands
    .filter(mayBeOnBoard)
    .flatMap(({ evidence }) =>
      evidence.kind === "burn" && fitsInTime(reported, evidence.burn, evidence.lateS) ? evidence.burn : [],
    )
    .at(-1);

/** How many burns of the vehicle's other incidents are on board, and would be in its count. */
function countOtherLoaded({ state, incident }: IncidentContext, at: Instant): number {
  return listCommanded(state)
    .flatMap((other) => (other.id === incident.id ? [] : (liveSequence(other)?.commands ?? [])))
    .filter((command) => command.status === "sent")
    .flatMap((command) => burnOf(command) ?? [])
    .filter((burn) => at < burnEnd(burn)).length;
}

/** Only a burn that fits the commanded one in time and size confirms it. Of any other, a person is asked. */
export function readBurnEvidence(
  context: IncidentContext,
  sequence: Sequence,
  command: Command,
  { burn, lateS }: Evidence & { kind: "burn" },
  { generatedAt, values: { burnLoaded: onBoard, lastBurnAt, lastBurnMps } }: TelemetrySample,
): NewEvent[] {
  if (onBoard === undefined) return [];
  const burnLoaded = onBoard - countOtherLoaded(context, generatedAt);
  const toCome = sequence.commands
    .filter(isInFlight)
    .flatMap((one) => burnOf(one) ?? [])
    .filter((one) => generatedAt < burnEnd(one));
  const later = toCome.filter(({ startAt }) => startAt > burn.startAt);
  // A count cannot say which burn is missing, so none counts as loaded until all are.
  if (burnLoaded > later.length)
    return command.passes && !command.loaded && burnLoaded >= toCome.length
      ? [{ type: "CommandLoaded", commandId: command.id }]
      : [];
  // Readings come in separate packets, and the oldest may still tell of the burn before.
  if (lastBurnAt === undefined || lastBurnMps === undefined || generatedAt < lastBurnAt) return [];

  const reported = { startAt: lastBurnAt, deltaVMps: lastBurnMps };
  const onTime = fitsInTime(reported, burn, lateS);
  if (onTime && fitsInSize(reported, burn)) return recordFlown(command, burn, reported);
  const commanded = listCommanded(context.state)
    .map((one) => one.sequence && findCommanded(one.sequence, reported))
    .find((one) => one !== undefined);
  if (commanded && commanded.startAt > burn.startAt && command.status === "sent" && !sequence.stopped)
    return recordFlown(command, burn, {}, { unseen: true });

  const endedAt = estimateEnd(reported, burn);
  const known = !!commanded || isInLedger(context, { from: lastBurnAt, to: endedAt });
  const early = !onTime && lastBurnAt < burn.startAt;
  if (early && generatedAt <= burnEnd(burn) + lateS * SECOND) return [];
  // An earlier burn shows that ours did not fire, unless it may have been ours, fired too soon.
  if (early && (lastBurnAt < (command.intendedAt ?? 0) || known || isScheduled(context, reported)))
    return [changeStatus(command, "failed", { reason: "telemetry shows that it did not fire" })];
  if (command.mismatch?.startAt === lastBurnAt) return [];
  const another = !onTime && !early && !known && lastBurnMps > 0;
  return [{ type: "BurnMismatched", commandId: command.id, reported, ...(another && { endedAt }) }];
}
