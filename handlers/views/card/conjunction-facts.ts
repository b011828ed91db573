import { type BurnOutcome, totalDeltaVMps } from "../../../physics/avoidance/burn.ts";
import {
  KP_UNKNOWN,
  listRescreenGaps,
  type ScreenedOption,
} from "../../../physics/avoidance/side-effects.ts";
import { needsCoordination } from "../../../policy/advice/requests.ts";
import {
  approachOf,
  type ConjunctionEvent,
  governingAssessment,
  mayMove,
} from "../../../policy/conjunction/approach.ts";
import type { CdmAssessment } from "../../../policy/conjunction/assessment.ts";
import { findDoubt } from "../../../policy/conjunction/doubts.ts";
import { burnsPhrase, listEarlierBurns } from "../../../policy/conjunction/earlier-burns.ts";
import { canWeMove } from "../../../policy/conjunction/messages.ts";
import { begunSequence, restOf } from "../../../policy/conjunction/under-way.ts";
import {
  formatDistance,
  formatProbability,
  formatSpeed,
  formatUtc,
  formatUtcSeconds,
} from "../../../policy/figures.ts";
import { BURN } from "../../../policy/fleet/actions.ts";
import { preparationOf } from "../../../policy/fleet/burn-preparation.ts";
import { describeComparison, disagreesWithEphemeris } from "../../../policy/fleet/ephemeris.ts";
import { hasPasses } from "../../../policy/fleet/schedule.ts";
import type { IncidentContext } from "../../../policy/incident/context.ts";
import { liveSequence, openOffer } from "../../../policy/incident/incident.ts";
import { spentMps } from "../../../policy/incident/rule-inputs.ts";
import {
  flownPhrase,
  LEVEL_ICON,
  manoeuvreNoun,
  manoeuvrePhrase,
  OPERATOR_REPLY,
  orderPhrase,
  otherPhrase,
  pcPhrase,
  pcsDiffer,
  riskPhrase,
} from "../phrases.ts";
import { capitalise, markup, paragraph } from "../text.ts";
import { button, buttonRow } from "./buttons.ts";
import { describeBurnsDone, replaceButton } from "./manoeuvre-facts.ts";
import type { CardFacts } from "./parts.ts";
import { seriesRemarks, setAsideButton } from "./series-facts.ts";

type Caution = string | false | undefined;

function optionShown({ incident }: IncidentContext): ScreenedOption | undefined {
  const sequence = liveSequence(incident);
  if (sequence) return sequence.stopped ? undefined : sequence.proposal.option;
  const offer = openOffer(incident);
  return offer?.verdict.tier === "refused" ? undefined : offer?.proposal.option;
}

function columns(
  { incident, now }: IncidentContext,
  { flown, warnings, predatesBurn, planning }: ConjunctionEvent,
  warning: CdmAssessment,
  option: ScreenedOption | undefined,
) {
  const column = (title: string, { missM, pc }: Pick<BurnOutcome, "missM" | "pc">, from = warning) =>
    markup(`*${title}*\nMiss ${formatDistance(missM)}\n${pcPhrase(pc, from)}`);
  const noun = manoeuvreNoun(option?.burns ?? flown?.burns);
  const before = warnings.find(({ id }) => id === flown?.warningId);
  const planned = option?.outcome ?? planning?.cover?.outcome;
  if (planned)
    return [
      column(
        predatesBurn && !option ? "Before the burn" : "Now",
        restOf(incident)?.ifStopped ?? ((option && planning?.withBurns) || warning.risk),
      ),
      column(`After the ${noun}`, planned),
    ];
  const present = now < warning.tca ? "Now" : "Last assessed";
  if (!before) return [column(predatesBurn ? "Before our last burn" : present, warning.risk)];
  const after = predatesBurn ? flown?.predicted : warning.risk;
  return [
    column(`Before the ${noun}`, before.risk, before),
    ...(after ? [column(predatesBurn ? "Predicted" : "Measured", after)] : []),
  ];
}

function burnLine(
  context: IncidentContext,
  { flown }: ConjunctionEvent,
  option: ScreenedOption | undefined,
): string[] {
  const { state, incident, vehicle, now } = context;
  const burns = option?.burns ?? flown?.burns;
  if (!burns) return [];
  const costMps = option ? totalDeltaVMps(burns) : 0;
  // A stopped sequence may be a later one than that of these burns.
  const commanded = (!incident.sequence?.stopped && incident.sequence?.proposal.option?.burns) || [];
  const left = burns[0].isDrag
    ? option && `. No delta-v, and it holds in air ${vehicle?.drag?.densityErrorPct} % thinner or thicker`
    : vehicle?.propulsion &&
      `; ${formatSpeed(vehicle.propulsion.budgetMps - spentMps(state, incident) - costMps)} left`;
  if (!option) return [`Flown: ${flownPhrase(burns, commanded, now)}${left ?? ""}`];
  const order = burns.length > 1 ? manoeuvrePhrase(burns, now) : capitalise(orderPhrase(burns, now));
  const sunlit = !burns[0].isDrag && vehicle?.propulsion?.sunlitOnly ? ", in sunlight" : "";
  return [`${order}${sunlit}${left ?? ""}`, ...describeBurnsDone(context, option)];
}

function riskCautions(
  { incident, vehicle }: IncidentContext,
  { risk, notable, level, originatorPc = 0, originatorSaysRed, kpUnknown }: CdmAssessment,
): Caution[] {
  return [
    !vehicle && `${incident.vehicle} is not in the fleet, so Gonogo can assess this but never command it`,
    risk.doubt && `Pc is in doubt. ${risk.doubt}`,
    kpUnknown && KP_UNKNOWN,
    risk.diluted &&
      notable &&
      level !== "red" &&
      `Diluted: with better tracking Pc could reach ${formatProbability(risk.maxPc)}`,
    !originatorSaysRed &&
      originatorPc > risk.pc &&
      pcsDiffer(originatorPc, risk.pc) &&
      `The originator's Pc is higher than ours: ${formatProbability(originatorPc)}`,
  ];
}

/** What the governing message leaves out, and whether the burn on the card answers that too. */
function allowanceCautions(
  context: IncidentContext,
  warning: CdmAssessment,
  option: ScreenedOption | undefined,
): Caution[] {
  const { closedAt } = context.incident;
  const approach = approachOf(context.incident);
  if (
    closedAt !== undefined ||
    begunSequence(context.incident) ||
    (!option && (approach?.flown || approach?.planning?.cover))
  )
    return [];
  const burns = listEarlierBurns(context, warning);
  const [added, possible] = [burns.filter(({ isAdded }) => isAdded), burns.filter(({ isAdded }) => !isAdded)];
  const withBurns = approach?.planning?.withBurns;
  const doubt = option && findDoubt(context, warning, option);
  const either = option ? ". This burn meets its target either way" : "";
  return [
    withBurns &&
      added.length > 0 &&
      `The message predates ${burnsPhrase(added)}. With that added: ${riskPhrase(withBurns)}`,
    doubt
      ? capitalise(doubt)
      : possible.length > 0 && `The message may lack ${burnsPhrase(possible)}${either}`,
  ];
}

function burnCautions(
  { vehicle, incident, fleet, now }: IncidentContext,
  { risk }: CdmAssessment,
  option: ScreenedOption | undefined,
): Caution[] {
  if (!option || !vehicle) return [];
  const { outcome, rescreen, knockOns, reachesTarget } = option;
  const { red, targetPc } = fleet.risk;
  const short =
    outcome.pc > targetPc || vehicle.avoidance.leastMissM === 0
      ? `the target Pc of ${formatProbability(targetPc)}${outcome.pc > targetPc ? "" : " with margin"}`
      : `a miss of ${formatDistance(vehicle.avoidance.leastMissM)} with margin`;
  const [met] =
    rescreen.status === "screened"
      ? rescreen.approaches.filter(({ pc }) => pc > targetPc).sort((a, b) => b.pc - a.pc)
      : [];
  const bookBy = approachOf(incident)?.planning?.bookBy;
  const booking =
    bookBy === undefined ? "" : `, unless a contact is booked that begins by ${formatUtc(bookBy, now)}`;
  const left = knockOns.filter((one) => one.outcome.pc >= red).length;
  return [
    !reachesTarget &&
      (option.kind === "own"
        ? `This burn does not reach ${short}`
        : `No burn reaches ${short}. This is the best there is${booking}`),
    outcome.missM < risk.missM &&
      outcome.pc < risk.pc &&
      "The miss shrinks, but moves to where the other object is less likely to be",
    met &&
      `After the burn, ${met.name} passes at ${formatDistance(met.missM)} on ${formatUtc(met.tca)}, assumed Pc ${formatProbability(met.pc)}`,
    ...listRescreenGaps(rescreen),
    left > 0 && `${left} other open ${left > 1 ? "approaches stay" : "approach stays"} red after this burn`,
    hasPasses(vehicle) &&
      option.kind !== "drag" &&
      now < option.burns[0].startAt &&
      !vehicle.propulsion?.inhibit &&
      "Once loaded, the burn fires by its time tag, and nothing on board can inhibit it",
  ];
}

function plannerCaution({ incident, now }: IncidentContext, { planning }: ConjunctionEvent): Caution {
  if (!planning?.failures || incident.closedAt !== undefined) return undefined;
  const kept =
    planning.proposals.length > 0
      ? "The burns on offer are from its last plan"
      : "A burn may still be possible";
  return `The planner failed at ${formatUtc(planning.at, now)}${liveSequence(incident) ? "" : `, and will try again. ${kept}`}`;
}

/** A slow preparation explains an early deadline, and why there may be no time left for any burn. */
function describePreparation(
  { incident, vehicle }: IncidentContext,
  option: ScreenedOption | undefined,
): string[] {
  const preparation = vehicle?.propulsion?.status === "working" ? preparationOf(vehicle) : undefined;
  if (preparation?.takesMin === undefined || !preparation.remark) return [];
  const bears =
    option || (openOffer(incident)?.proposal.action === BURN && !approachOf(incident)?.predatesBurn);
  return bears ? [preparation.remark.replace(" (", "\n(")] : [];
}

/** Agreement is for the thread. A disagreement, or an ephemeris that could not be used, is a caution. */
const isComparisonCaution = ({ comparison }: CdmAssessment): boolean =>
  !!comparison && ("notCompared" in comparison || disagreesWithEphemeris(comparison));

function advice({ incident }: IncidentContext, { other }: CdmAssessment): Caution[] {
  const checks = (openOffer(incident)?.verdict.checks ?? []).filter(
    ({ course }) => course && course !== "escalate",
  );
  const open = checks.filter(({ rule }) => rule !== "S2" || !approachOf(incident)?.operatorReply);
  // CSpOC gives a link to its own directory in place of each detail.
  const contact = [...new Set(Object.values(other.operator ?? {}))].filter((text) => !/^https?:/i.test(text));
  return [
    ...open.map(({ reason }) => capitalise(reason)),
    checks.some(({ rule }) => rule === "S2") && contact.length > 0 && `Its operator: ${contact.join(", ")}`,
  ];
}

function sourceLine({ messageId, originator }: CdmAssessment): string {
  const id = messageId.length > 32 ? `${messageId.slice(0, 14)}…${messageId.slice(-14)}` : messageId;
  return `${id} from ${originator}`;
}

export function describeConjunction(context: IncidentContext, approach: ConjunctionEvent): CardFacts {
  const { incident, now } = context;
  const warning = governingAssessment(incident);
  if (!warning) throw new Error("An approach has a governing warning");
  const option = optionShown(context);
  const about = { incidentId: incident.id };
  const coordinating = needsCoordination(context);
  const when = `closest approach ${now >= warning.tca ? "was " : ""}${formatUtcSeconds(warning.tca, now)}`;
  const reply = approach.operatorReply;
  const isStillRed =
    !liveSequence(incident) && (approach.planning?.withBurns ?? warning.risk).pc >= context.fleet.risk.red;
  const theirs = warning.originatorSaysRed
    ? `, but its originator says ${formatProbability(warning.originatorPc ?? 0)}`
    : "";
  const compared = warning.comparison && describeComparison(warning.comparison);
  const manoeuvre = [...burnLine(context, approach, option), ...describePreparation(context, option)];
  const cautions = [
    plannerCaution(context, approach),
    ...riskCautions(context, warning),
    isComparisonCaution(warning) && compared,
    ...allowanceCautions(context, warning, option),
    ...burnCautions(context, warning, option),
    ...advice(context, warning),
    coordinating &&
      !mayMove(warning.other) &&
      !reply &&
      "A web page says that the other object can manoeuvre: agree with its operator who moves",
  ];
  return {
    icon: LEVEL_ICON[warning.level],
    push: approach.flown
      ? `${option && isStillRed ? `${approach.flown.burns.length > 1 ? "Some burns have" : "One burn has"} flown, but Pc is still red. ` : ""}${otherPhrase(warning)}`
      : `${warning.level === "unknown" ? "Pc unknown" : pcPhrase(warning.risk.pc, warning)}${theirs}${option ? "" : `, ${when}`}`,
    blocks: [
      paragraph(`${otherPhrase(warning)}, ${when}`),
      { type: "section", fields: columns(context, approach, warning, option) },
      ...(manoeuvre.length > 0 ? [paragraph(manoeuvre.join("\n"))] : []),
    ],
    remarks: [
      ...seriesRemarks(context, approach, warning),
      ...[...new Set(cautions)].flatMap((text) => (text ? [`⚠ ${text}`] : [])),
      ...(reply ? [`${OPERATOR_REPLY[reply]}.`] : []),
    ],
    buttons: [
      ...buttonRow(
        coordinating &&
          reply !== "we_move" &&
          canWeMove(context) &&
          button("we_move", "Agreed: we move", about),
        coordinating && reply !== "they_move" && button("they_move", "Agreed: they move", about),
      ),
      ...replaceButton(incident),
      ...setAsideButton(context, approach, warning),
    ],
    source: sourceLine(warning),
  };
}
