import { totalDeltaVMps } from "../../physics/avoidance/burn.ts";
import { formatSpeed, formatUtc } from "../figures.ts";
import { BURN, isAdvice } from "../fleet/actions.ts";
import { authorityFor } from "../fleet/vehicle.ts";
import type { Proposal } from "./proposal.ts";
import { failed, passed, type RuleInputs, type RuleResult } from "./rule-inputs.ts";

function granted({ action, burns }: Proposal, { vehicle, manualLink, locked }: RuleInputs): RuleResult {
  if (isAdvice(action)) return failed("this is for a person to do");
  if (burns) return failed("standing authority never covers a planned burn");
  if (!authorityFor(vehicle, action)?.standing)
    return failed("the vehicle has no standing authority for this");
  if (locked) return failed("commanding is locked");
  return manualLink
    ? failed("a person sends the commands on this link")
    : passed("standing authority is granted");
}

function insideEnvelope({ action, option, source }: Proposal, ruleInputs: RuleInputs): RuleResult {
  const { vehicle, spentMps, conjunction, propulsionIncidentId, faultIncidentId } = ruleInputs;
  if (source === "rule") return failed("a flight rule always needs a person's go");
  if (source !== "runbook") return failed("standing authority covers only Gonogo's own proposals");
  if (action !== BURN) return passed("standing authority sets no limits on this action");
  const grant = vehicle?.actions[BURN]?.standing;
  if (!grant || !option || !vehicle.propulsion) return failed("standing authority does not cover this burn");
  const costMps = totalDeltaVMps(option.burns);
  if (!option.reachesTarget) return failed("the burn falls short of its target");
  if (option.knockOns.some(({ outcome }) => outcome.pc >= (conjunction?.redPc ?? 0)))
    return failed("it leaves another approach red");
  if (costMps > grant.maxDeltaVMps)
    return failed(`standing authority ends at ${formatSpeed(grant.maxDeltaVMps)}`);
  if (option.kind !== "planned" && !grant.anyLead)
    return failed("standing authority covers only the planned lead");
  if (vehicle.propulsion.budgetMps - spentMps - costMps < grant.reserveMps) {
    return failed(`it would eat into the reserve of ${formatSpeed(grant.reserveMps)}`);
  }
  if (conjunction?.burnedBefore) return failed("it would be a second burn for one approach");
  if (propulsionIncidentId) return failed(`propulsion incident ${propulsionIncidentId} is open`);
  if (faultIncidentId) return failed(`the vehicle has an open fault, ${faultIncidentId}`);
  return passed(
    `within ${formatSpeed(grant.maxDeltaVMps)}, and the reserve of ${formatSpeed(grant.reserveMps)} is kept`,
  );
}

function trustedEvidence(_: Proposal, { distrust, screeningDoubt, conjunction }: RuleInputs): RuleResult {
  const reason = distrust ?? screeningDoubt ?? conjunction?.doubt;
  return reason ? failed(reason) : passed("the evidence is computed from a trusted source");
}

function nobodyCanAnswer(_: Proposal, { answer }: RuleInputs): RuleResult {
  if (answer.kind === "possible") return failed("an engineer can answer before the deadline");
  if (answer.kind === "unknown") return failed("the rota does not say that nobody is there");
  const next = answer.nextShiftAt ? `; the next shift starts ${formatUtc(answer.nextShiftAt)}` : "";
  return passed(`nobody on the rota can answer in time${next}`);
}

function nobodyObjects(_: Proposal, { turnedDown, restored, missionNote }: RuleInputs): RuleResult {
  if (turnedDown) return failed("an action in this incident was rejected, stopped or left to expire");
  if (restored) return failed("the store was restored while this incident was open");
  if (missionNote) return failed(`a mission note is in force: ${missionNote.slice(0, 200)}`);
  return passed("nobody has turned it down, and no mission note is in force");
}

/** The bot acts alone only if all of these pass. */
export const AUTO_RULES = {
  A1: granted,
  A2: insideEnvelope,
  A3: trustedEvidence,
  A4: nobodyCanAnswer,
  A5: nobodyObjects,
};
