import type { Instant } from "../../physics/time.ts";
import { cite, judge, refusals } from "../authority/judge.ts";
import { utc } from "../figures.ts";
import { isApprover } from "../fleet/fleet.ts";
import { onCallNow } from "../rota/cover.ts";
import type { Fact } from "./events.ts";
import { awaitsPlanning, liveSequence } from "./incident.ts";
import { due, earliest, type Scene, type Timer } from "./scene.ts";
import {
  abortBy,
  activeCommands,
  type Command,
  canStop,
  isUnsent,
  mayBeOnBoard,
  type Sequence,
  stepsOf,
  uncertainBurn,
} from "./sequence.ts";
import { situationOf } from "./situation.ts";

/** The engineer on call, and everyone with a hand in the sequence. */
export function involved({ fleet, now }: Scene, { approvedBy, commands }: Sequence): string[] {
  const people = [
    ...onCallNow(fleet, now),
    ...approvedBy,
    ...commands.flatMap(({ claimedBy }) => claimedBy ?? []),
  ];
  return [...new Set(people)].filter((id) => isApprover(fleet, id));
}

export const undoing = ({ id, action, passes, undo }: Command, now: Instant): Command | undefined =>
  undo && {
    ...undo,
    id: `${id}.undo`,
    action,
    passes,
    undoes: id,
    sendAt: now,
    status: "waiting",
    since: now,
  };

/** Stops a sequence, and owes the undo of each step that may be on board, last step first. */
export function stopped(scene: Scene, sequence: Sequence, why: NonNullable<Sequence["stopped"]>): Fact {
  const steps = stepsOf(sequence);
  const undos = steps
    .filter(mayBeOnBoard)
    .reverse()
    .flatMap((step) => undoing(step, scene.now) ?? []);
  const midSend = steps.some(({ status, claimedBy }) => status === "intended" && claimedBy);
  const urgent = why.cause === "failed" || midSend;
  return { type: "Stopped", ...why, undos, page: urgent ? involved(scene, sequence) : undefined };
}

/** A sequence that is under way, can be stopped and is not yet thrusting. */
export function revocable({ incident, now }: Scene): Sequence | undefined {
  const sequence = liveSequence(incident);
  const underWay = sequence && activeCommands(sequence).length > 0;
  return underWay && canStop(sequence) && !uncertainBurn(sequence, now) ? sequence : undefined;
}

function lostStanding(scene: Scene, { proposal, approvedBy }: Sequence): string | undefined {
  if (!approvedBy.every((id) => isApprover(scene.fleet, id))) return "its approver is no longer an approver";
  const { checks } = judge(proposal, situationOf(scene, proposal));
  // That somebody has since come on call is no reason to drop an action. They have the Abort button.
  const unmet = checks.filter(({ rule, status }) => status !== "passed" && rule !== "A4");
  const [first] = approvedBy.length > 0 ? refusals(checks) : unmet;
  return first && cite(first);
}

/** Runs before every input, so the checks and the approver's standing are fresh when each command is sent. */
export const lapsing: Timer = (scene) => {
  const sequence = revocable(scene);
  const reason = sequence && !awaitsPlanning(scene.incident) && lostStanding(scene, sequence);
  if (!reason) return undefined;
  const fact = stopped(scene, sequence, { cause: "lapsed", reason });
  // Whoever was told that it would go ahead by itself must hear that it will not.
  const alone = sequence.approvedBy.length === 0;
  return due(scene.now, alone ? { ...fact, page: involved(scene, sequence) } : fact);
};

/** A step that failed, or whose last time to send has passed, ends the sequence. */
export const failing: Timer = (scene) => {
  const sequence = liveSequence(scene.incident);
  if (!sequence || sequence.stopped) return undefined;
  const fail = (at: Instant, reason: string) =>
    due(at, stopped(scene, sequence, { cause: "failed", reason }));
  const active = activeCommands(sequence);
  const broken = active.find(({ status }) => status === "not_sent" || status === "failed");
  if (broken)
    return fail(
      scene.now,
      `the ${broken.name} step ${broken.status === "failed" ? "did not work" : "could not be sent"}`,
    );
  return earliest(
    stepsOf(sequence).map((step) => {
      if (!isUnsent(step) || step.notAfter === undefined) return undefined;
      const missed = active.includes(step) ? "it was not sent" : `“${active[0]?.evidence.says}” was not seen`;
      return fail(
        step.notAfter + 1,
        `the ${step.name} is held, because ${missed} by ${utc(step.notAfter, scene.now)}`,
      );
    }),
  );
};

export const abortWindow: Timer = ({ incident }) => {
  const sequence = liveSequence(incident);
  const closesAt = sequence && canStop(sequence) ? abortBy(sequence) : undefined;
  return closesAt === undefined ? undefined : due(closesAt, { type: "AbortWindowClosed" });
};

export const ending: Timer = ({ incident, now }) => {
  const sequence = liveSequence(incident);
  return sequence && activeCommands(sequence).length === 0 ? due(now, { type: "Ended" }) : undefined;
};
