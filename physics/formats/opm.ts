import { fromInertial } from "../orbit/frames.ts";
import { magnitude } from "../orbit/vector.ts";
import { epoch, field, header, inKm, metadata, type PlannedFlight, startOf, thrustS } from "./odm.ts";

const STANDARD_GRAVITY_MPS2 = 9.80665;
/** Hydrazine's. The standard requires a negative mass change, so one has to be given. */
const ASSUMED_ISP_S = 220;

/** Our state before a burn, and the burn, as a CCSDS Orbit Parameter Message in KVN. */
export function writeOpm(flight: PlannedFlight): string {
  const { conjunction, burn, massKg, ispS = ASSUMED_ISP_S } = flight;
  const start = startOf(flight);
  const { positionM, velocityMps } = fromInertial("EME2000", conjunction.tca)(start.state);
  const { r, t, n } = burn.deltaVMps;
  // The rocket equation.
  const deltaMassKg = massKg * Math.expm1(-magnitude(burn.deltaVMps) / (ispS * STANDARD_GRAVITY_MPS2));
  return [
    ...header("OPM", flight),
    "",
    ...metadata(flight),
    "",
    field("EPOCH", epoch(start.at)),
    ...positionM.map((metres, axis) => field(`${"XYZ"[axis]}`, `${inKm(metres)} [km]`)),
    ...velocityMps.map((mps, axis) => field(`${"XYZ"[axis]}_DOT`, `${inKm(mps, "/s")} [km/s]`)),
    "",
    field("MASS", `${massKg.toFixed(3)} [kg]`),
    "",
    "COMMENT Constant acceleration, fixed in the rotating RTN axes.",
    `COMMENT The mass change is for ${flight.ispS ? "a" : "an assumed"} specific impulse of ${ispS} s.`,
    field("MAN_EPOCH_IGNITION", epoch(burn.startAt)),
    field("MAN_DURATION", `${thrustS(burn).toFixed(3)} [s]`),
    field("MAN_DELTA_MASS", `${deltaMassKg.toFixed(12)} [kg]`),
    field("MAN_REF_FRAME", "RTN"),
    ...[r, t, n].map((mps, axis) => field(`MAN_DV_${axis + 1}`, `${inKm(mps, "/s")} [km/s]`)),
    "",
  ].join("\n");
}
