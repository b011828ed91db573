import { type Instant, SECOND, type Span } from "../../physics/time.ts";
import type { Plan, Proposal } from "../authority/proposal.ts";
import { type CommandStep, commandSteps, firstSendAt, startOf } from "../procedure/steps.ts";

// A vehicle with ground stations or booked contacts can be reached only during passes. Without `passes`, the link is constant.

type Link = Pick<Plan, "passes" | "uplinkS">;

/** The times at which a command can leave and still arrive within its pass. */
export const sendingWindows = ({ passes = [], uplinkS }: Link): Span[] =>
  passes.map(({ from, to }) => ({ from, to: to - uplinkS * SECOND })).filter(({ from, to }) => from <= to);

/** The first moment from `at` on at which a known pass can carry a command. */
export function findContact(link: Link, at: Instant): Instant | undefined {
  const window = sendingWindows(link).find(({ to }) => at <= to);
  return window && Math.max(at, window.from);
}

/** The first moment from `at` on at which a command can be sent. Beyond the predicted passes, any moment is worth a try. */
export const nextContact = (link: Link, at: Instant): Instant => findContact(link, at) ?? at;

/** When the vehicle is busy with a proposal that is authorised at `at`. One that goes on approval moves with it. */
export function slotFrom({ slot, ...link }: Plan, remedy: Proposal["remedy"], at: Instant): Span {
  const shift = remedy?.asap ? Math.max(0, nextContact(link, at) + link.uplinkS * SECOND - slot.from) : 0;
  return { from: slot.from + shift, to: slot.to + shift };
}

/** The last moment at which a command can be sent to arrive by `at`. */
export function lastContact({ passes, uplinkS }: Link, at: Instant): Instant {
  const latest = at - uplinkS * SECOND;
  if (!passes) return latest;
  return Math.min(
    latest,
    sendingWindows({ passes, uplinkS }).findLast(({ from }) => from <= latest)?.to ?? 0,
  );
}

/**
 * A plan for a constant link, fitted to passes. Everything that the vehicle has room for is loaded in one pass, and
 * the decision is due before the last pass that can carry it. Undefined if there is none.
 */
export function fitToPasses(plan: Plan, passes: Span[], now: Instant): Plan | undefined {
  const link = { passes, uplinkS: plan.uplinkS };
  const commands = commandSteps(plan.steps);
  const first = commands.find((step) => step === startOf(plan.steps));
  const notAfter = lastContact(link, first?.executeAt ?? plan.deadline);
  const usable = sendingWindows(link).filter(({ from }) => now < from && from <= notAfter);
  const inView = nextContact(link, now) === now;
  const present = passes.find(({ from, to }) => inView && from <= now && plan.slot.to <= to);
  // A vehicle that is in view throughout, as a geostationary one is, has a constant link.
  if (present && plan.deadline <= present.to) return plan;
  const decideBy = usable.at(-1)?.from ?? (present && notAfter);
  if (decideBy === undefined) return undefined;

  const commitAt = firstSendAt(plan.steps) <= now ? now : (usable.at(-2)?.from ?? now);
  function lastTimeFor(step: CommandStep): Instant | undefined {
    const goesWithFirst = step === first || (step.executeAt !== undefined && !step.roomAfter);
    if (step.notAfter === undefined) return undefined;
    return goesWithFirst ? notAfter : lastContact(link, step.notAfter + plan.uplinkS * SECOND);
  }
  // A step that waits for room on board needs a pass after the step that makes the room.
  const isStranded = (step: CommandStep) => {
    const earlier = commands.find(({ name }) => name === step.roomAfter);
    return earlier && (lastTimeFor(step) ?? 0) <= (earlier.executeAt ?? 0) + earlier.takesS * SECOND;
  };
  if (commands.some(isStranded)) return undefined;
  const steps = plan.steps.map((step) =>
    step.kind === "command" ? { ...step, sendAt: commitAt, notAfter: lastTimeFor(step) } : step,
  );
  return { ...plan, steps, passes, decideBy, commitAt };
}
