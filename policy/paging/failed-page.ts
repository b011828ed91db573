import { approvers } from "../fleet/fleet.ts";
import type { IncidentContext } from "../incident/context.ts";
import type { NewEvent } from "../incident/events.ts";
import type { InputOf } from "../incident/inputs.ts";
import { shiftFor } from "../rota/cover.ts";

/** After one person the backup, and after the backup everyone. Past everyone there is nobody. */
function nextAfter({ fleet, now }: IncidentContext, missed: string[]): string[] | undefined {
  const everyone = approvers(fleet);
  if (everyone.every((id) => missed.includes(id))) return undefined;
  const backup = shiftFor(fleet, { from: now, to: now })?.backup;
  return backup && missed.length === 1 && !missed.includes(backup) ? [backup] : everyone;
}

/** A page that cannot be delivered escalates at once, and only once, in however many ways it fails. */
export function escalateFailedPage(
  context: IncidentContext,
  { of, via, missed }: InputOf<"escalateFailedPage">,
): NewEvent[] {
  if (of <= (context.incident.lastFailedPage ?? 0)) return [];
  return [{ type: "PageFailed", of, via, missed, page: nextAfter(context, missed) }];
}
