import { DAY, HOUR, type Instant } from "../../physics/time.ts";
import {
  due,
  earliest,
  type IncidentContext,
  type InputResult,
  refuse,
  type Timer,
} from "../incident/context.ts";
import type { InputOf } from "../incident/inputs.ts";
import type { ConjunctionEvent } from "./approach.ts";
import {
  type CdmAssessment,
  issuedAt,
  mayLowerRisk,
  newestAmong,
  sameSeries,
  supersedes,
} from "./assessment.ts";

// An originator screens each pairing of trajectories by itself, so one approach can have several series of messages.

const SILENT_AFTER = DAY;

/** One round of screening gives a message in each series, minutes apart. Only a later round renews a series. */
const LATER_ROUND = 6 * HOUR;

type Messages = Pick<ConjunctionEvent, "warnings" | "retiredIds">;

/** The messages that can govern: no what-if, and none of a series that has gone silent or been set aside. */
export function listEligible({ warnings, retiredIds = [] }: Messages): CdmAssessment[] {
  const retired = warnings.filter(({ id }) => retiredIds.includes(id));
  return warnings.filter(
    (warning) => !warning.whatIf && !retired.some((last) => last === warning || supersedes(last, warning)),
  );
}

/** The newest message of each live series, worst first. */
export const listLiveSeries = (approach: Messages): CdmAssessment[] => newestAmong(listEligible(approach));

/** The live series besides the one that governs. */
export const listOtherSeries = (approach: ConjunctionEvent): CdmAssessment[] =>
  listLiveSeries(approach).filter(({ id, risk }) => id !== approach.governingId && !risk.assumed);

/** The newest what-if screening of each trajectory that was tested. */
export const listWhatIfs = ({ warnings }: Messages): CdmAssessment[] =>
  newestAmong(warnings.filter(({ whatIf }) => whatIf));

/** When a series stops being live. If every series falls silent together, the feed may be down, and none does. */
function silentAt(last: CdmAssessment, live: CdmAssessment[]): Instant | undefined {
  const isRenewed = (other: CdmAssessment) =>
    !sameSeries(other, last) && mayLowerRisk(other) && issuedAt(other) >= issuedAt(last) + LATER_ROUND;
  return live.some(isRenewed) ? issuedAt(last) + SILENT_AFTER : undefined;
}

export const retireSilentSeries: Timer<"conjunction"> = ({ incident: { approach } }) => {
  const live = listLiveSeries(approach);
  return earliest(
    live.map((last) => {
      const at = silentAt(last, live);
      return at === undefined ? undefined : due(at, { type: "SeriesRetired", warningId: last.id });
    }),
  );
};

/** An approver sets a series aside as far as the message that they saw. Its next message makes it live again. */
export function setAside(
  { incident }: IncidentContext<"conjunction">,
  { by, warningId }: InputOf<"setAside">,
): InputResult {
  if (incident.closedAt !== undefined) return refuse("too_late", "This approach is over.");
  const live = listLiveSeries(incident.approach);
  if (!live.some(({ id }) => id === warningId))
    return refuse("stale", "That message has been replaced or set aside already. Check the card.");
  if (live.length === 1) return refuse("not_allowed", "This is the only live series, so it stays.");
  return [{ type: "SeriesRetired", warningId, by }];
}
