import type { NonconformanceDraft } from "../fleet/record/nonconformance.ts";
import { due, type IncidentContext, type InputResult, kindOf, refuse, type Timer } from "./context.ts";
import type { NewEvent } from "./events.ts";
import type { InputOf } from "./inputs.ts";

function draftFor({ incident, vehicle, kinds }: IncidentContext): NonconformanceDraft | undefined {
  if (!vehicle?.record) return undefined;
  const draft = kindOf(kinds, incident).nonconformance?.(incident, vehicle);
  return draft?.requirement || draft?.related.length ? draft : undefined;
}

/** The one draft of an incident that traced to the build record. Whoever has said no is asked for nothing more. */
export function draftNonconformance(context: IncidentContext): NewEvent[] {
  const { nonconformance, declined } = context.incident;
  const draft = nonconformance || declined ? undefined : draftFor(context);
  return draft ? [{ type: "NonconformanceDrafted", draft }] : [];
}

/** It comes when the action is done. An incident with no action has it just before its closing summary. */
export const draftWhenActionEnds: Timer = (context) => {
  const { sequence } = context.incident;
  const [draft] = sequence?.ended && !sequence.stopped ? draftNonconformance(context) : [];
  return draft && due(context.now, draft);
};

export function acceptNonconformance(
  { incident: { nonconformance } }: IncidentContext,
  { by }: InputOf<"accept">,
): InputResult {
  if (!nonconformance) return refuse("stale", "This incident has no nonconformance to accept.");
  if (nonconformance.acceptedBy)
    return refuse("already", "This has already been accepted", [nonconformance.acceptedBy]);
  return [{ type: "NonconformanceAccepted", by }];
}
