import type { ActionsBlock } from "@slack/types";
import type { ScreenedOption } from "../../../physics/avoidance/side-effects.ts";
import type { ConjunctionEvent } from "../../../policy/conjunction/approach.ts";
import type { CdmAssessment } from "../../../policy/conjunction/assessment.ts";
import { listOtherSeries, listWhatIfs } from "../../../policy/conjunction/series.ts";
import { formatProbability } from "../../../policy/figures.ts";
import type { IncidentContext } from "../../../policy/incident/context.ts";
import { LEVEL_ICON, manoeuvrePhrase, riskPhrase } from "../phrases.ts";
import { button, buttonRow } from "./buttons.ts";

// What the card says of the messages that do not govern.

const MOST_SHOWN = 3;

/** A what-if tested the burn whose predicted miss it gives, to within this share. */
const SAME_MISS = 0.15;

/** "CSPOC, our ephemeris against the catalogue" */
export function seriesPhrase({ originator, ephemerides: { ours, theirs } = {} }: CdmAssessment): string {
  if (!ours && !theirs) return `${originator}, catalogue orbits`;
  return `${originator}, ${ours ? "our ephemeris" : "our catalogue orbit"} against ${theirs ? "their ephemeris" : "the catalogue"}`;
}

const figuresOf = (warning: CdmAssessment): string =>
  `${warning.level}, ${riskPhrase(warning.risk, warning)}`;

const listDiffering = (approach: ConjunctionEvent, ruling: CdmAssessment): CdmAssessment[] =>
  // After a burn for this approach, a series from before it differs for a reason that the card already gives.
  approach.flown ? [] : listOtherSeries(approach).filter(({ level }) => level !== ruling.level);

function findTestedOption(
  { planning }: ConjunctionEvent,
  { risk, whatIf }: CdmAssessment,
): ScreenedOption | undefined {
  const gap = ({ outcome }: ScreenedOption) => Math.abs(outcome.missM / risk.missM - 1);
  const options = whatIf?.ours ? (planning?.proposals.flatMap(({ option }) => option ?? []) ?? []) : [];
  return options.filter((option) => gap(option) <= SAME_MISS).sort((a, b) => gap(a) - gap(b))[0];
}

function whatIfRemark({ now }: IncidentContext, approach: ConjunctionEvent, whatIf: CdmAssessment): string {
  const option = findTestedOption(approach, whatIf);
  const tested = option ? `, nearest to the burn ${manoeuvrePhrase(option.burns, now)}` : "";
  return `${LEVEL_ICON[whatIf.level]} What-if of ${whatIf.whatIf?.ours ? "our" : "their"} trajectory${tested}: ${figuresOf(whatIf)}`;
}

export function seriesRemarks(
  context: IncidentContext,
  approach: ConjunctionEvent,
  ruling: CdmAssessment,
): string[] {
  const others = listDiffering(approach, ruling).slice(0, MOST_SHOWN);
  // One that names its burn is shown with that burn.
  const filed = context.incident.providerScreenings?.flatMap(({ results }) => results) ?? [];
  const disputed = [ruling, ...listOtherSeries(approach)].filter(
    ({ originatorSaysRed }) => originatorSaysRed,
  );
  const pair = ruling.ownPair;
  return [
    ...(pair
      ? [`Both are ours. Only ${context.incident.vehicle} moves for this, and ${pair.partner} holds still.`]
      : []),
    ...(ruling.level !== "red" ? disputed.slice(0, MOST_SHOWN) : []).map(
      ({ originator, originatorPc = 0, risk, level }) =>
        `⚠ ${originator} says red, Pc ${formatProbability(originatorPc)}. Ours is ${formatProbability(risk.pc)}, ${level}. Ask them why`,
    ),
    ...(others.length > 0 ? [`These figures: ${seriesPhrase(ruling)}`] : []),
    ...others.map((other) => `${LEVEL_ICON[other.level]} ${seriesPhrase(other)}: ${figuresOf(other)}`),
    ...listWhatIfs(approach)
      .filter((whatIf) => !filed.some(({ id }) => id === whatIf.id))
      .slice(0, MOST_SHOWN)
      .map((whatIf) => whatIfRemark(context, approach, whatIf)),
  ];
}

export function setAsideButton(
  { incident }: IncidentContext,
  approach: ConjunctionEvent,
  ruling: CdmAssessment,
): ActionsBlock[] {
  const [next] = listOtherSeries(approach);
  if (!next || listDiffering(approach, ruling).length === 0 || incident.closedAt !== undefined) return [];
  const confirm = {
    title: "Set this series aside?",
    text: `The ${ruling.level} series (${seriesPhrase(ruling)}) stops counting until its next message. The approach is then ${next.level}.`,
    yes: "Set aside",
  };
  const about = { incidentId: incident.id, warningId: ruling.id };
  return buttonRow(button("set_aside", "Set this series aside", about, { confirm }));
}
