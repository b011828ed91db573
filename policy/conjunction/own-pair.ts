import { formatSpeed } from "../figures.ts";
import { canManoeuvre, type Vehicle } from "../fleet/vehicle.ts";
import type { Incident } from "../incident/incident.ts";
import { governingAssessment } from "./approach.ts";
import { type CdmAssessment, chooseGoverning } from "./assessment.ts";

// Two of our own vehicles must never both move for one approach, since their burns could cancel out.

interface Move {
  reachesTarget: boolean;
  isDrag: boolean;
  deltaVMps: number;
  /** What is left of the vehicle's budget. */
  leftMps: number;
}

/** The moves that the rules would allow a vehicle. They are absent if it has no means to move. */
export interface MoveCost {
  vehicle: Vehicle;
  moves?: Move[];
}

export interface Mover {
  catalogId: Vehicle["catalogId"];
  /** What the move would have cost each of the two, as a sentence. */
  why?: string;
}

const shareOf = ({ isDrag, deltaVMps, leftMps }: Move): number => (isDrag ? deltaVMps : deltaVMps / leftMps);

/** Best first. A burn is surer than drag, and the same delta-v costs a vehicle more when it has less left. */
function compareMoves(a: Move | undefined, b: Move | undefined): number {
  if (!a || !b) return Number(!a) - Number(!b);
  return (
    Number(b.reachesTarget) - Number(a.reachesTarget) ||
    Number(a.isDrag) - Number(b.isDrag) ||
    shareOf(a) - shareOf(b)
  );
}

const findBest = ({ moves }: MoveCost): Move | undefined => moves?.toSorted(compareMoves)[0];

function describeCost(cost: MoveCost): string {
  const best = findBest(cost);
  if (!best) return `${cost.vehicle.name} had no move`;
  const price = best.isDrag
    ? "a spell of drag"
    : `${formatSpeed(best.deltaVMps)} of the ${formatSpeed(best.leftMps)} that it has left`;
  return `${cost.vehicle.name} needed ${price}${best.reachesTarget ? "" : " and fell short"}`;
}

/** A yellow may need no move yet, so it goes to the vehicle that is better able to make one if it turns red. */
const rankMeans = ({ vehicle, moves }: MoveCost): number =>
  moves && canManoeuvre(vehicle) ? (vehicle.propulsion?.status === "working" ? 0 : 1) : 2;

/** The one that can move more cheaply. The first is chosen in a tie. */
export function chooseMover([first, second]: [MoveCost, MoveCost]): Mover {
  const order = compareMoves(findBest(first), findBest(second)) || rankMeans(first) - rankMeans(second);
  const [mover, other] = order <= 0 ? [first, second] : [second, first];
  const why = findBest(mover) && `When it was chosen, ${describeCost(mover)}, and ${describeCost(other)}.`;
  return { catalogId: mover.vehicle.catalogId, why };
}

/** The mover's copy of a message. The other vehicle's own burns can make it worse, and only the mover has a card. */
export function markAsMover(
  own: CdmAssessment,
  partners: CdmAssessment,
  partner: string,
  why?: string,
): CdmAssessment {
  const { risk, level } = chooseGoverning([own, partners]) ?? own;
  const worse = level === own.level ? {} : { risk, level };
  return {
    ...own,
    ...worse,
    other: { ...own.other, isOurs: true },
    notable: own.notable || partners.notable,
    ownPair: { partner, moves: true, why },
  };
}

/** The other vehicle's copy. It gets no card, options or pages, but that vehicle's other burns are checked against it. */
export const markAsHolding = (own: CdmAssessment, partner: string): CdmAssessment => ({
  ...own,
  notable: false,
  ownPair: { partner, moves: false },
});

/** Whether this is only the copy of an incident that another of our vehicles has. */
export const isPartnersCopy = (incident: Incident): boolean =>
  !incident.announced && governingAssessment(incident)?.ownPair?.moves === false;
