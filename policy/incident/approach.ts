import type { Instant } from "../../physics/time.ts";
import { onCallNow } from "../rota/cover.ts";
import type { Fact } from "./events.ts";
import { awaitsPlanning, governing, type Incident, liveSequence, type VehicleState } from "./incident.ts";
import type { InputOf } from "./inputs.ts";
import { due, type Result, refuse, type Scene, type Timer } from "./scene.ts";
import { uncertainBurn } from "./sequence.ts";
import { listEligible } from "./series.ts";
import { lastAvoidanceEndAt, mayMove } from "./situation.ts";
import {
  governingAmong,
  isCalm,
  issuedAt,
  mayLowerRisk,
  reflects,
  supersedes,
  type Warning,
} from "./warning.ts";

// What is known about an approach, as its messages come and the vehicle moves.

function predatesBurn({ state, now }: Scene, warning: Warning): boolean {
  const burnEndAt = lastAvoidanceEndAt(state, now);
  return burnEndAt !== undefined && Math.min(burnEndAt, now) < warning.tca && !reflects(warning, burnEndAt);
}

/** Our own ephemeris holds a burn without waiting for tracking, so a danger that it shows afterwards is believed. */
const mayHoldBurn = (warning: Warning, burnEndAt: Instant): boolean =>
  !!warning.ephemerides?.ours && !isCalm(warning) && issuedAt(warning) >= burnEndAt;

/** The message that governs, and whether even that one predates the last avoidance burn. */
function standing(scene: Scene, received: Warning[]): { governingId: string; stale: boolean } {
  const { approach, sequence } = scene.incident;
  const eligible = listEligible({ warnings: received, retiredIds: approach?.retiredIds });
  // Until a real message comes a what-if stands in, which gets no card and no plan.
  const warnings = eligible.length > 0 ? eligible : received;
  const burned = approach?.flown ?? uncertainBurn(sequence, scene.now);
  const burnEndAt = lastAvoidanceEndAt(scene.state, scene.now) ?? 0;
  const counts = (warning: Warning) =>
    mayHoldBurn(warning, burnEndAt) ||
    (burned ? reflects(warning, burnEndAt) : !predatesBurn(scene, warning));
  const counted = warnings.filter(counts);
  // What a burn has left behind is no more cleared by a less trusted message than it was before.
  const unproven = counted.every((one) => !mayLowerRisk(one) && isCalm(one));
  const worst = governingAmong(warnings);
  const fresh =
    unproven && worst && !counts(worst) && mayLowerRisk(worst) ? undefined : governingAmong(counted);
  // The prediction for a flown burn builds on the message it was flown against, so that one stays.
  const warning = fresh ?? (burned && governing(scene.incident)) ?? worst;
  if (!warning) throw new Error("An approach has at least one warning");
  return { governingId: warning.id, stale: !fresh };
}

/** A closed incident pages nobody, so news that closest approach is still ahead needs a new one. */
export function reopens({ closedAt, approach }: Incident, warning: Warning, now: Instant): boolean {
  const old = approach?.warnings.some((other) => other.id === warning.id || supersedes(other, warning));
  return closedAt !== undefined && now < warning.tca && warning.notable && !old;
}

/** The approaches whose cards rest on element sets, and so on the next screen to say how they stand. */
export function screenedApproaches({ incidents }: VehicleState): { id: number; tca: Instant }[] {
  return incidents
    .flatMap((incident) => (incident.closedAt === undefined && governing(incident)) || [])
    .flatMap(({ risk, notable, other: { id }, tca }) =>
      risk.assumed && notable && typeof id === "number" ? [{ id, tca }] : [],
    );
}

export function warned(scene: Scene, warning: Warning): Fact[] {
  const known = scene.incident.approach?.warnings ?? [];
  if (known.some(({ id }) => id === warning.id)) return [];
  const now = standing(scene, [...known, warning]);
  return [{ type: "WarningReceived", warning, predatesBurn: predatesBurn(scene, warning), ...now }];
}

/** An avoidance burn, for this incident or another, leaves the messages before it behind. */
export const outdating: Timer = (scene) => {
  const { approach } = scene.incident;
  if (!approach?.governingId) return undefined;
  const now = standing(scene, approach.warnings);
  const same = now.governingId === approach.governingId && now.stale === approach.predatesBurn;
  return same ? undefined : due(scene.now, { type: "GoverningChanged", ...now });
};

export const committing: Timer = ({ incident }) => {
  const { approach } = incident;
  const warning = governing(incident);
  if (!approach?.watching || !approach.planning || !warning) return undefined;
  const unanswered = warning.notable && mayMove(warning.other) && !approach.operatorReply;
  const silence: Fact[] = unanswered ? [{ type: "OperatorReplied", reply: "no_reply" }] : [];
  return due(approach.planning.commitAt, { type: "CommitPointReached" }, ...silence);
};

export function recordReply({ incident }: Scene, { by, reply }: InputOf<"recordReply">): Result {
  if (!incident.approach || incident.closedAt !== undefined)
    return refuse("too_late", "This approach is over.");
  if (incident.approach.operatorReply === reply) return refuse("already", "That reply is already recorded.");
  return [{ type: "OperatorReplied", reply, by }];
}

export function predicted({ incident, fleet, now }: Scene, { outcome }: InputOf<"predicted">): Result {
  const flown = incident.approach?.flown;
  if (!flown || flown.predicted) return [];
  return [
    {
      type: "MissPredicted",
      outcome,
      page: outcome.pc >= fleet.risk.red ? onCallNow(fleet, now) : undefined,
    },
  ];
}

/** An incident outlives its closest approach only while something may still be armed. */
export const passing: Timer = ({ incident, locks }) => {
  // A clock that is in doubt cannot say that the danger is over.
  if (locks?.some(({ cause }) => cause === "clock")) return undefined;
  const tca = governing(incident)?.tca;
  const busy = liveSequence(incident) || (awaitsPlanning(incident) && !incident.announced);
  return tca === undefined || busy ? undefined : due(tca, { type: "Closed" });
};
