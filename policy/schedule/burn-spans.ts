import { burnEnd, type Manoeuvre, manoeuvreSpan } from "../../physics/avoidance/burn.ts";
import type { Instant, Span } from "../../physics/time.ts";
import type { Plan } from "../authority/proposal.ts";

/** The thrust of each burn that is still to end, with its slip. The rests between burns need not be clear. */
export function listThrustsLeft(burns: Manoeuvre, { slot }: Plan, now: Instant): Span[] {
  const slip = slot.to - manoeuvreSpan(burns).to;
  return burns
    .map((burn) => ({ from: burn.startAt, to: burnEnd(burn) + slip }))
    .filter(({ to }) => now < to || to === slot.to);
}

/** The same, each with the preparation before it. */
export function listWorkingSpans(burns: Manoeuvre, plan: Plan, now: Instant): Span[] {
  const firstAt = burns[0].startAt;
  const lead = firstAt - plan.deadline;
  return listThrustsLeft(burns, plan, now).map(({ from, to }) => ({
    from: from === firstAt ? plan.slot.from : from - lead,
    to,
  }));
}
