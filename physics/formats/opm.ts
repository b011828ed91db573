import { type Burn, totalDeltaVMps } from "../avoidance/burn.ts";
import { fromInertial } from "../orbit/frames.ts";
import { epoch, field, header, inKm, metadata, type PlannedFlight, startOf, thrustS } from "./odm.ts";

const STANDARD_GRAVITY_MPS2 = 9.80665;
/** Hydrazine's. The standard requires a negative mass change, so one has to be given. */
const ASSUMED_ISP_S = 220;

/** Our state before a manoeuvre, and each of its burns, as a CCSDS Orbit Parameter Message in KVN. */
export function writeOpm(flight: PlannedFlight): string {
  const { conjunction, burns, massKg, ispS = ASSUMED_ISP_S } = flight;
  const start = startOf(flight);
  const { positionM, velocityMps } = fromInertial("EME2000", conjunction.tca)(start.state);
  // The rocket equation.
  const burntKg = (flown: Burn[]) =>
    -massKg * Math.expm1(-totalDeltaVMps(flown) / (ispS * STANDARD_GRAVITY_MPS2));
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
    ...burns.flatMap((burn, index) =>
      burnFields(burn, burntKg(burns.slice(0, index)) - burntKg(burns.slice(0, index + 1))),
    ),
  ].join("\n");
}

function burnFields(burn: Burn, deltaMassKg: number): string[] {
  const { r, t, n } = burn.deltaVMps;
  return [
    field("MAN_EPOCH_IGNITION", epoch(burn.startAt)),
    field("MAN_DURATION", `${thrustS(burn).toFixed(3)} [s]`),
    field("MAN_DELTA_MASS", `${deltaMassKg.toFixed(12)} [kg]`),
    field("MAN_REF_FRAME", "RTN"),
    ...[r, t, n].map((mps, axis) => field(`MAN_DV_${axis + 1}`, `${inKm(mps, "/s")} [km/s]`)),
    "",
  ];
}
