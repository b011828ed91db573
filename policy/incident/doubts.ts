import type { ScreenedOption } from "../../physics/conjunction/side-effects.ts";
import { probability } from "../figures.ts";
import { burnsPhrase, type EarlierBurn, listEarlierBurns } from "./earlier-burns.ts";
import { sharesState } from "./identity.ts";
import { governing } from "./incident.ts";
import type { Scene } from "./scene.ts";
import { listOtherSeries, listWhatIfs } from "./series.ts";
import { isCalm, issuedAt, mayLowerRisk, type Warning } from "./warning.ts";

// Why a burn that answers the governing message may still be the wrong one. Each doubt is a clause.

/** The earlier burns that an option was planned without. */
export const listUncheckedBurns = (burns: EarlierBurn[], { checked }: ScreenedOption): EarlierBurn[] =>
  burns.filter(({ name }) => !checked?.burns.includes(name));

function doubtFromBurns(scene: Scene, warning: Warning, option: ScreenedOption): string | undefined {
  const burns = listEarlierBurns(scene, warning);
  const unchecked = listUncheckedBurns(burns, option);
  if (unchecked.length > 0) return `this burn was not checked against ${burnsPhrase(unchecked)}`;
  const possible = burns.filter(({ isAdded }) => !isAdded);
  const pc = option.checked?.worst?.pc ?? 0;
  return possible.length > 0 && pc > scene.fleet.risk.targetPc
    ? `the message may lack ${burnsPhrase(possible)}, and Pc after this burn could then be ${probability(pc)}`
    : undefined;
}

function doubtFromSeries({ incident, fleet }: Scene, option: ScreenedOption): string | undefined {
  for (const { id, messageId, originator } of incident.approach ? listOtherSeries(incident.approach) : []) {
    const source = `${messageId} from ${originator}`;
    const pc = option.checked?.series.find((one) => one.id === id)?.outcome.pc;
    if (pc === undefined) return `this burn was not checked against ${source}`;
    if (pc >= fleet.risk.red) return `by ${source}, Pc after this burn is red: ${probability(pc)}`;
  }
  return undefined;
}

/** A what-if does not say which burn it holds, so a red one counts against them all, whatever object it is about. */
function doubtFromWhatIfs({ state }: Scene): string | undefined {
  const red = state.incidents
    .flatMap(({ approach, closedAt }) => (approach && closedAt === undefined ? listWhatIfs(approach) : []))
    .find(({ whatIf, level }) => whatIf?.ours && level === "red");
  return red && `a what-if of our trajectory is red against ${red.other.name}, in ${red.messageId}`;
}

/** Two ids that are kept as two events may yet be one object. */
function doubtFromIdentity({ state, incident }: Scene, warning: Warning): string | undefined {
  const clears = (other: Warning) =>
    isCalm(other) &&
    mayLowerRisk(other) &&
    !other.whatIf &&
    issuedAt(other) > issuedAt(warning) &&
    sharesState(other, warning);
  const twin = state.incidents
    .flatMap((other) => (other.id !== incident.id && governing(other)) || [])
    .find(clears);
  return twin && `${twin.other.name} may be the same object under a new id, and is ${twin.level}`;
}

export function findDoubt(scene: Scene, warning: Warning, option: ScreenedOption): string | undefined {
  if (!warning.notable) return "the risk has cleared, so no burn is needed";
  return (
    doubtFromBurns(scene, warning, option) ??
    doubtFromSeries(scene, option) ??
    doubtFromWhatIfs(scene) ??
    doubtFromIdentity(scene, warning)
  );
}
