import { checkFailed, type DoctorCheck } from "./check.ts";

/** A thruster weaker than this is electric, and most of those run on the solar arrays. */
const ELECTRIC_N = 0.1;

/** The cheapest burn often falls in the Earth's shadow, so the default is not safe to assume for a weak thruster. */
export const checkPropulsion: DoctorCheck = ({ fleet }) =>
  (fleet?.vehicles ?? [])
    .filter(
      ({ propulsion }) =>
        propulsion && propulsion.thrustN < ELECTRIC_N && propulsion.sunlitOnly === undefined,
    )
    .map(({ name }) =>
      checkFailed(
        "propulsion",
        `${name}'s thruster gives under ${ELECTRIC_N} N. Can it fire in the Earth's shadow?`,
        "Set propulsion.sunlitOnly: true if it needs sunlight, and false if it does not.",
      ),
    );
