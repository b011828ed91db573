import { harmedApproach, worseApproach } from "../../physics/avoidance/side-effects.ts";
import { formatDistance, formatProbability, formatUtc } from "../figures.ts";
import { failed, notChecked, type PlannedBurnInputs, passed, type RuleResult } from "./rule-inputs.ts";

/** What rule R1 also asks of a planned burn. */
export function checkThrusterLimits({
  brokenLimit,
  isSunlightUnknown,
}: PlannedBurnInputs): RuleResult | undefined {
  if (brokenLimit) return failed(brokenLimit);
  return isSunlightUnknown
    ? notChecked("sunlight is not checked, because there is no ephemeris or fresh element set")
    : undefined;
}

/** Rule R2 for a planned burn. It avoids nothing, so any red approach that it makes rules it out. */
export function checkScreening(inputs: PlannedBurnInputs, isAuthorised: boolean): RuleResult {
  const { screened, redPc, targetPc, avoided } = inputs;
  if (inputs.failed)
    return (isAuthorised ? notChecked : failed)("its screening failed, and will be tried again");
  const met = worseApproach(screened, 0, redPc);
  if (met)
    return failed(
      `it would pass ${formatDistance(met.missM)} from ${met.name} at ${formatUtc(met.tca)}, with an assumed Pc of ${formatProbability(met.pc)}`,
    );
  const harmed = harmedApproach(screened, redPc);
  if (harmed)
    return failed(`it would raise the Pc of ${harmed.id} to ${formatProbability(harmed.outcome.pc)}`);
  const undone = screened.knockOns.find(
    ({ id, pcBefore, outcome }) => avoided.includes(id) && outcome.pc > Math.max(targetPc, pcBefore),
  );
  if (undone)
    return failed(
      `it would undo the avoidance of ${undone.id}, leaving Pc at ${formatProbability(undone.outcome.pc)}`,
    );
  if (screened.rescreen.status === "not_screened")
    return notChecked(`not screened against the catalogue, because ${screened.rescreen.reason}`);
  const doubted = screened.knockOns.find(({ outcome }) => outcome.doubt);
  return doubted
    ? notChecked(`the Pc of ${doubted.id} after it is in doubt`)
    : passed("screened for 7 days, and checked against the open approaches");
}
