import { totalDeltaVMps } from "../../physics/avoidance/burn.ts";
import type { ScreenedOption } from "../../physics/avoidance/side-effects.ts";
import { formatProbability } from "../figures.ts";
import { disagreesWithEphemeris } from "../fleet/ephemeris.ts";
import type { IncidentContext } from "../incident/context.ts";
import { burnOf } from "../procedure/steps.ts";
import { approachOf, governingAssessment } from "./approach.ts";
import { type CdmAssessment, isCalm, issuedAt, mayLowerRisk } from "./assessment.ts";
import { burnsPhrase, type EarlierBurn, listEarlierBurns } from "./earlier-burns.ts";
import { sharesState } from "./identity.ts";
import { listOtherSeries, listWhatIfs } from "./series.ts";
import { findPartlyFlown } from "./under-way.ts";

// Why a burn that answers the governing message may still be the wrong one. Each doubt is a clause.

/** The earlier burns that an option was planned without. */
export const listUncheckedBurns = (burns: EarlierBurn[], { checked }: ScreenedOption): EarlierBurn[] =>
  burns.filter(({ name }) => !checked?.burns.includes(name));

function doubtFromBurns(
  context: IncidentContext,
  warning: CdmAssessment,
  option: ScreenedOption,
): string | undefined {
  const burns = listEarlierBurns(context, warning);
  const unchecked = listUncheckedBurns(burns, option);
  if (unchecked.length > 0) return `this burn was not checked against ${burnsPhrase(unchecked)}`;
  const possible = burns.filter(({ isAdded }) => !isAdded);
  const pc = option.checked?.worst?.pc ?? 0;
  return possible.length > 0 && pc > context.fleet.risk.targetPc
    ? `the message may lack ${burnsPhrase(possible)}, and Pc after this burn could then be ${formatProbability(pc)}`
    : undefined;
}

function doubtFromSeries({ incident, fleet }: IncidentContext, option: ScreenedOption): string | undefined {
  const approach = approachOf(incident);
  for (const { id, messageId, originator } of approach ? listOtherSeries(approach) : []) {
    const source = `${messageId} from ${originator}`;
    const pc = option.checked?.series.find((one) => one.id === id)?.outcome.pc;
    if (pc === undefined) return `this burn was not checked against ${source}`;
    if (pc >= fleet.risk.red) return `by ${source}, Pc after this burn is red: ${formatProbability(pc)}`;
  }
  return undefined;
}

/** A what-if does not say which burn it holds, so a red one counts against them all, whatever object it is about. */
function doubtFromWhatIfs({ state }: IncidentContext): string | undefined {
  const red = state.incidents
    .flatMap((one) =>
      one.kind === "conjunction" && one.closedAt === undefined ? listWhatIfs(one.approach) : [],
    )
    .find(({ whatIf, level }) => whatIf?.ours && level === "red");
  return red && `a what-if of our trajectory is red against ${red.other.name}, in ${red.messageId}`;
}

/** Two ids that are kept as two events may yet be one object. */
function doubtFromIdentity({ state, incident }: IncidentContext, warning: CdmAssessment): string | undefined {
  const clears = (other: CdmAssessment) =>
    isCalm(other) &&
    mayLowerRisk(other) &&
    !other.whatIf &&
    issuedAt(other) > issuedAt(warning) &&
    sharesState(other, warning);
  const twin = state.incidents
    .flatMap((other) => (other.id !== incident.id && governingAssessment(other)) || [])
    .find(clears);
  return twin && `${twin.other.name} may be the same object under a new id, and is ${twin.level}`;
}

/** The planner leaves out approaches whose messages predate an avoidance burn, so a second burn could undo the first. */
function doubtFromAvoided(
  { state, incident }: IncidentContext,
  { burns, knockOns }: ScreenedOption,
): string | undefined {
  const unchecked = state.incidents.find((other) => {
    const isLeftOut =
      other.id !== incident.id && other.closedAt === undefined && approachOf(other)?.predatesBurn;
    const warning = isLeftOut && governingAssessment(other);
    if (!warning || isCalm(warning) || warning.risk.assumed || warning.whatIf) return false;
    return burns[0].startAt < warning.tca && !knockOns.some(({ id }) => id === warning.id);
  });
  return (
    unchecked && `this burn was not checked against ${unchecked.id}, whose message predates our last burn`
  );
}

/** A top-up is sized for the recorded thrust, which the burns before it may have shown to be too high. */
function doubtFromThrust({ incident, vehicle }: IncidentContext): string | undefined {
  const flown = approachOf(incident)?.flown?.burns ?? [];
  const done =
    incident.sequence?.commands.flatMap((one) => (one.status === "done" && burnOf(one)) || []) ?? [];
  if (done.length === 0 || !vehicle?.propulsion) return undefined;
  const sharePct = Math.round((100 * totalDeltaVMps(flown)) / totalDeltaVMps(done));
  return sharePct < 100 - vehicle.propulsion.thrustErrorPct
    ? `the thruster last delivered ${sharePct} %, and this burn needs its full thrust`
    : undefined;
}

export function findDoubt(
  context: IncidentContext,
  warning: CdmAssessment,
  option: ScreenedOption,
): string | undefined {
  // The rest of a manoeuvre has a check of its own, and its first burns are no cause for doubt.
  if (findPartlyFlown(context)) return undefined;
  if (!warning.notable) return "the risk has cleared, so no burn is needed";
  return (
    doubtFromThrust(context) ??
    doubtFromBurns(context, warning, option) ??
    doubtFromSeries(context, option) ??
    doubtFromAvoided(context, option) ??
    doubtFromWhatIfs(context) ??
    doubtFromIdentity(context, warning) ??
    (disagreesWithEphemeris(warning.comparison)
      ? "this burn was planned on an orbit that our ephemeris contradicts"
      : undefined)
  );
}
