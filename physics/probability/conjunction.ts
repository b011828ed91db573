import type { Vector } from "../orbit/vector.ts";
import type { Instant } from "../time.ts";

/** One object at the stated closest approach, in inertial axes whose z is the Earth's pole. */
export interface Body {
  positionM: Vector;
  velocityMps: Vector;
  /** In the object's own RTN axes, in metres and seconds: 6 × 6, or 3 × 3 without usable velocity terms. */
  covarianceRtn: number[][];
}

export interface Conjunction {
  tca: Instant;
  ours: Body;
  other: Body;
  /** The combined hard-body radius. */
  hbrM: number;
  /** How fast the air slows our vehicle in its usual attitude, if that was measured. */
  dragMps2?: number;
  /** Why the data behind this conjunction cannot be believed, if there is a reason. */
  doubt?: string;
}
