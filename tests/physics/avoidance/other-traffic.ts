import { applyBurns, type Burn } from "../../../physics/avoidance/burn.ts";
import type { ElementSet } from "../../../physics/formats/element-set.ts";
import { propagate } from "../../../physics/orbit/propagate.ts";
import { add, subtract } from "../../../physics/orbit/vector.ts";
import type { Conjunction } from "../../../physics/probability/conjunction.ts";
import { type Instant, SECOND } from "../../../physics/time.ts";
import { catalogWith, crossing, elementSetThrough } from "../../catalog-builder.ts";

/** The scenario's two objects as element sets. */
export const pairOf = ({ ours, other, tca }: Conjunction): [ElementSet, ElementSet] => [
  elementSetThrough(ours, tca, { id: 99001, name: "KESTREL-1" }),
  elementSetThrough(other, tca, { id: 58321, name: "DEBRIS 58321" }),
];

/** An object that crosses the place where a burn puts the vehicle at a given time. */
export function inTheWayOf(conjunction: Conjunction, burn: Burn, at: Instant, id = 70001): ElementSet {
  const flown = ({ ours, tca }: Conjunction) => propagate(ours, (at - tca) / SECOND);
  const [burned, coasted] = [flown(applyBurns(conjunction, [burn])), flown(conjunction)];
  const unmoved = catalogWith(...pairOf(conjunction)).stateAt(99001, at);
  if (!unmoved) throw new Error("The vehicle is in its own catalogue");
  const positionM = add(unmoved.positionM, subtract(burned.positionM, coasted.positionM));
  return elementSetThrough(crossing({ ...unmoved, positionM }), at, { id, name: "THIRD OBJECT" });
}
