import { due, type IncidentContext, type Timer } from "../incident/context.ts";
import type { NewEvent } from "../incident/events.ts";
import { liveSequence } from "../incident/incident.ts";
import type { InputOf } from "../incident/inputs.ts";
import { approachOf, governingAssessment } from "./approach.ts";
import { isCalm, issuedAt, mayLowerRisk } from "./assessment.ts";
import { type EarlierBurn, listEarlierBurns } from "./earlier-burns.ts";
import { listLiveSeries } from "./series.ts";

// A green or yellow message says nothing of a burn of ours that it may lack. If the worst that such a burn can do is
// red, the approach gets a card. That worst is unlikely, so the level stands and nobody is paged.

/**
 * The burns that could make a calm approach red. A satellite that thrusts daily always has some in doubt, but its
 * own ephemeris holds its routine burns, so a message on that ephemeris answers for them.
 */
export function listBurnsToWeigh(context: IncidentContext): EarlierBurn[] {
  const { incident } = context;
  const [approach, warning] = [approachOf(incident), governingAssessment(incident)];
  if (!approach || !warning || !isCalm(warning) || warning.risk.assumed || warning.whatIf) return [];
  if (approach.flown || liveSequence(incident)) return [];
  const onOurs = listLiveSeries(approach).filter((one) => one.ephemerides?.ours && mayLowerRisk(one));
  const isInEphemeris = ({ burn, anyDirection, isScheduled }: EarlierBurn) =>
    anyDirection && onOurs.some((one) => isScheduled || burn.startAt <= issuedAt(one));
  return listEarlierBurns(context, warning).filter((one) => !one.isAdded && !isInEphemeris(one));
}

function describeBasis(context: IncidentContext<"conjunction">): string {
  const names = listBurnsToWeigh(context).map(({ name }) => name);
  return names.length > 0 ? [context.incident.approach.governingId?.slice(0, 8), ...names].join() : "";
}

/** A new message, or a burn that is recorded, scheduled or withdrawn, calls for the worst case again. */
export const weighBurnsWhenChanged: Timer<"conjunction"> = (context) => {
  const basis = describeBasis(context);
  if (basis === (context.incident.approach.burnRisk?.basis ?? "")) return undefined;
  return due(context.now, { type: basis ? "BurnRiskOutdated" : "BurnRiskWeighed", basis });
};

export function recordBurnRisk(
  { incident, fleet }: IncidentContext<"conjunction">,
  { basis, worst }: InputOf<"recordBurnRisk">,
): NewEvent[] {
  const { burnRisk } = incident.approach;
  if (!burnRisk?.isDue || burnRisk.basis !== basis) return [];
  return [{ type: "BurnRiskWeighed", basis, redOutcome: worst.pc >= fleet.risk.red ? worst : undefined }];
}
