import { parse } from "yaml";
import { runbookSchema } from "../../../policy/runbooks/runbook.ts";
import type { Edit } from "../incident/givens.ts";
import type { Timeline } from "../incident/timeline.ts";

/** Gives the vehicle one runbook, named `wheels`, from its YAML or from what that would parse to. */
export const withRunbook =
  (contents: string | object): Edit =>
  (_, vehicle) => {
    const runbook = runbookSchema.parse(typeof contents === "string" ? parse(contents) : contents);
    vehicle.runbooks = [{ ...runbook, name: "wheels" }];
  };

/** One review of the open runbooks. With `fired`, the trigger's condition holds now. */
export function review(timeline: Timeline, fired = true, passes = undefined): Timeline {
  const { now } = timeline;
  const latest = { at: now, value: fired ? 6000 : 2000, holds: fired };
  const triggers = [{ runbook: "wheels", firedAt: fired ? now : undefined, isCalm: !fired, latest }];
  timeline.submit({ type: "reviewRunbooks", triggers, passes });
  return timeline;
}
