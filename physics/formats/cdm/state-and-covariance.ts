import {
  EARTH_HILL_RADIUS_M,
  EARTH_MU_M3_PER_S2,
  EARTH_RADIUS_M,
  type ReferenceFrame,
  type State,
  toInertial,
} from "../../orbit/frames.ts";
import { cross, norm, type Vector } from "../../orbit/vector.ts";
import type { Body } from "../../probability/conjunction.ts";
import type { Instant } from "../../time.ts";
import { quoted } from "../text.ts";
import { readCovariance } from "./covariance.ts";
import { type CdmSection, numberOf, optional, refuse, required, type Units } from "./fields.ts";

/** One object's state in inertial axes, with its covariance. */
export function readBody(section: CdmSection, tca: Instant): Body {
  const stated = { positionM: readVector(section, "", ""), velocityMps: readVector(section, "_DOT", "/s") };
  const state = toInertial(stated, readFrame(section), tca);
  refuseImpossibleOrbit(section, state);
  const covarianceFrame = () => readFrame(section, optional(section, "ALT_COV_REF_FRAME"));
  return { ...state, covarianceRtn: readCovariance(section, state, tca, covarianceFrame) };
}

export function readFrame(section: CdmSection, field = required(section, "REF_FRAME")): ReferenceFrame {
  const centre = optional(section, "ORBIT_CENTER");
  if (centre && centre.value.toUpperCase() !== "EARTH") {
    refuse(centre, `is ${quoted(centre.value)}, but only Earth orbits are supported`);
  }
  const name = field.value.toUpperCase();
  if (name === "EME2000" || name === "J2000") return "EME2000";
  // About the Earth, the ICRF is the GCRF.
  if (/^[GI]CRF\d?$/.test(name)) return "GCRF";
  if (/^ITRF[-_ ]?\d*$/.test(name)) return "ITRF";
  return refuse(field, `is ${quoted(field.value)}, but only ITRF, EME2000 and GCRF are supported`);
}

function readVector(section: CdmSection, keySuffix: string, unitSuffix: string): Vector {
  const units: Units = [
    [`km${unitSuffix}`, 1e3],
    [`m${unitSuffix}`, 1],
  ];
  const component = (axis: string) => numberOf(required(section, axis + keySuffix), units);
  return [component("X"), component("Y"), component("Z")];
}

function refuseImpossibleOrbit(section: CdmSection, { positionM, velocityMps }: State): void {
  const distanceM = norm(positionM);
  if (!(distanceM > EARTH_RADIUS_M && distanceM < EARTH_HILL_RADIUS_M)) {
    const where = distanceM <= EARTH_RADIUS_M ? "inside the Earth" : "beyond Earth orbit";
    refuse(
      required(section, "X"),
      `with Y and Z puts ${section.name} ${where}; check the values and their unit`,
    );
  }
  const escapes = !(norm(velocityMps) ** 2 < (2 * EARTH_MU_M3_PER_S2) / distanceM);
  // An orbit that clears the ground has a semi-latus rectum above one Earth radius. Half allows for a re-entry.
  const falls = norm(cross(positionM, velocityMps)) ** 2 / EARTH_MU_M3_PER_S2 < EARTH_RADIUS_M / 2;
  if (escapes || falls) {
    const cause = `makes ${section.name} too ${escapes ? "fast" : "slow"} to be in orbit`;
    refuse(required(section, "X_DOT"), `with Y_DOT and Z_DOT ${cause}; check the values and their unit`);
  }
}
