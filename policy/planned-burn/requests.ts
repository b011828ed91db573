import { formatUtc } from "../figures.ts";
import {
  type DecisionContext,
  due,
  type IncidentContext,
  type InputResult,
  type Route,
  refuse,
  type Timer,
} from "../incident/context.ts";
import { type Incident, liveSequence, type VehicleState } from "../incident/incident.ts";
import type { InputOf } from "../incident/inputs.ts";
import { type BurnRequest, plannedBurnOf, subjectOfRequest } from "./planned-burn.ts";
import { findTimingProblem } from "./read-requests.ts";

// How a planned burn opens, is corrected, and closes.

/** Each is screened again whenever a message comes for its vehicle. This is a month of daily burns, twice over. */
const MOST_OPEN_BURNS = 60;

/** Whether an incident is about these very burns. */
function hasSameBurns(incident: Incident, { burns }: BurnRequest): boolean {
  const known = plannedBurnOf(incident)?.request;
  return [known?.burns, known?.insteadOf].some((one) => JSON.stringify(one) === JSON.stringify(burns));
}

/** A request goes to the open incident with its id, or to the closed one that it repeats. So sending again never flies a burn twice. */
export function routeRequest(
  { vehicle, request }: InputOf<"requestBurn">,
  state: VehicleState,
  { now }: DecisionContext,
): Route {
  const subject = subjectOfRequest(request);
  const known = state.incidents.filter((one) => one.subject === subject);
  const found =
    known.find(({ closedAt }) => closedAt === undefined) ??
    known.findLast((one) => hasSameBurns(one, request));
  const problem = found && hasSameBurns(found, request) ? undefined : findTimingProblem(request.burns, now);
  if (problem) return { targets: [], refusal: refuse("too_late", problem) };
  const open = state.incidents.filter((one) => plannedBurnOf(one) && one.closedAt === undefined);
  if (!found && open.length >= MOST_OPEN_BURNS)
    return {
      targets: [],
      refusal: refuse("busy", `${vehicle} has ${MOST_OPEN_BURNS} planned burns open, which is the limit.`),
    };
  return { targets: [{ vehicle, subject, incidentId: found?.id }] };
}

export function receiveRequest(
  { incident }: IncidentContext<"planned_burn">,
  { request, by }: InputOf<"requestBurn">,
): InputResult {
  if (hasSameBurns(incident, request)) return [];
  if (liveSequence(incident))
    return refuse(
      "not_allowed",
      `${incident.id} has this id with other burns, and is approved or still armed. Abort it first.`,
    );
  return [{ type: "BurnRequested", request, by }];
}

function describeEnding({
  plannedBurn,
  declined,
  sequence,
  offer,
}: Incident<"planned_burn">): string | undefined {
  const [flown, wanted] = [plannedBurn.flown.length, plannedBurn.request?.burns.length];
  if (flown === wanted)
    return flown === 1 ? "the burn was flown" : `${flown === 2 ? "both" : `all ${flown}`} burns were flown`;
  if (flown > 0)
    return `${flown} of ${wanted} burns ${flown === 1 ? "was" : "were"} flown, and what is left needs a new plan`;
  if (declined) return "it was turned down, and no burn was flown";
  if (sequence?.stopped?.cause === "failed") return "no burn was seen to fire, and it needs a new plan";
  return offer?.status === "expired" ? "it was not approved in time, and no burn was flown" : undefined;
}

/** One whose approval has lapsed, or that is refused, stays open until its time, because the reason may go away. */
export const closeWhenOver: Timer<"planned_burn"> = ({ incident, now }) => {
  const startAt = incident.plannedBurn.request?.burns[0].startAt;
  // One that is turned down before it has a card must not wait for one, which would ask for the go again.
  const awaitsCard = !incident.announced && !incident.declined;
  if (startAt === undefined || liveSequence(incident) || awaitsCard) return undefined;
  const note = describeEnding(incident);
  return note
    ? due(now, { type: "Closed", note })
    : due(startAt, { type: "Closed", note: `its time, ${formatUtc(startAt)}, passed and no burn was flown` });
};
