import { totalDeltaVMps } from "../../physics/avoidance/burn.ts";
import type { IncidentContext } from "../incident/context.ts";
import { awaitsPlanning, type Incident } from "../incident/incident.ts";
import { bookedPasses, fingerprintSpans } from "../schedule/bookings.ts";
import { outagesAt, recurring } from "../schedule/outages.ts";
import { approachOf, governingAssessment, listLeftoverEnds, type Planning } from "./approach.ts";
import type { CdmAssessment } from "./assessment.ts";
import { fellShort, listEarlierBurns } from "./earlier-burns.ts";
import { listOtherSeries } from "./series.ts";
import { isOnWatchList } from "./watch-list.ts";

// One burn changes all of a vehicle's approaches, so each is planned with the others in view.

/** A burn moves the vehicle by kilometres, so the nearest approaches are the ones that it can matter to. */
const MOST_NEIGHBOURS = 20;

/** The vehicle's other open approaches that have usable messages, by incident. */
export function otherConjunctions({
  state,
  incident,
}: IncidentContext): { id: string; warning: CdmAssessment }[] {
  return state.incidents
    .filter(
      (other) => other.id !== incident.id && other.closedAt === undefined && !approachOf(other)?.predatesBurn,
    )
    .flatMap((other) => {
      const warning = governingAssessment(other);
      return warning && !warning.risk.assumed && !warning.whatIf ? [{ id: other.id, warning }] : [];
    })
    .sort(
      (a, b) =>
        Number(b.warning.notable) - Number(a.warning.notable) || a.warning.risk.missM - b.warning.risk.missM,
    )
    .slice(0, MOST_NEIGHBOURS);
}

/** A burn that delivered more or less than this share off its plan says nothing of what it does to other approaches. */
const AS_PLANNED = 0.1;

function moving(incident: Incident): boolean {
  const { sequence } = incident;
  const approach = approachOf(incident);
  const planned = sequence?.proposal.option?.burns;
  if (!planned || sequence.stopped) return false;
  if (!sequence.ended) return true;
  const flown = approach?.flown?.burns;
  return !!flown && Math.abs(totalDeltaVMps(flown) / totalDeltaVMps(planned) - 1) <= AS_PLANNED;
}

/** Another incident's burn, authorised or flown, that takes this approach under the target too. */
export function findCoveringBurn({ state, incident, fleet }: IncidentContext): Planning["cover"] {
  const approach = approachOf(incident);
  for (const other of state.incidents.filter(moving)) {
    const knockOn = other.sequence?.proposal.option?.knockOns.find(({ id }) => id === approach?.governingId);
    if (knockOn && knockOn.outcome.pc <= fleet.risk.targetPc) {
      return { incidentId: other.id, warningId: knockOn.id, outcome: knockOn.outcome };
    }
  }
  // Its burn may be being checked against new data, or its incident may have closed since it was flown.
  const known = approach?.planning?.cover;
  const coverer = state.incidents.find(({ id }) => id === known?.incidentId);
  if (coverer && moving(coverer) && awaitsPlanning(coverer)) return known;
  const gone = !coverer;
  return gone && approach?.predatesBurn && known?.warningId === approach.governingId ? known : undefined;
}

/** What a plan allows for besides the governing message. */
function listAllowances(context: IncidentContext): string[] {
  const approach = approachOf(context.incident);
  const warning = governingAssessment(context.incident);
  if (!approach || !warning) return [];
  return [
    ...listEarlierBurns(context, warning).map(({ name }) => name),
    ...listOtherSeries(approach).map(({ id }) => id.slice(0, 8)),
    ...(fellShort(context, approach) ? ["fell short"] : []),
  ];
}

/** Only the contacts before closest approach bear on the options, so a list that grows at its end changes none. */
function fingerprintContacts({ vehicle, incident }: IncidentContext): number[] {
  const tca = governingAssessment(incident)?.tca ?? 0;
  const passes = vehicle && bookedPasses(vehicle, incident.openedAt);
  return passes ? [fingerprintSpans(passes.filter(({ from }) => from < tca))] : [];
}

/** All that the options rest on besides the governing message. When it changes, they are worked out again. */
export function planningBasis(context: IncidentContext): string {
  // Nobody sees the options of a yellow with no card, so they need not follow each message about another approach.
  const neighbours = isOnWatchList(context.incident) ? [] : otherConjunctions(context);
  const warningIds = neighbours.map(({ warning }) => warning.id.slice(0, 8));
  const outageAt = recurring(outagesAt(context.state.ledger.outageForecast, context.now))?.keepOut.from;
  const moves = (context.state.ledger.scheduleChanges ?? []).map(
    ({ wasAt, startAt }) => `${wasAt}>${startAt}`,
  );
  return [
    context.fleet.version,
    findCoveringBurn(context)?.incidentId,
    outageAt,
    ...warningIds.sort(),
    ...listAllowances(context),
    ...moves,
    ...listLeftoverEnds(context.state.incidents, context.now).map(({ from }) => from),
    ...fingerprintContacts(context),
  ].join();
}
