import { type Manoeuvre, totalDeltaVMps } from "../../../physics/avoidance/burn.ts";
import { formatDistance, formatProbability, formatSpeed, formatUtc } from "../../../policy/figures.ts";
import type { IncidentContext } from "../../../policy/incident/context.ts";
import { liveSequence, openOffer } from "../../../policy/incident/incident.ts";
import { spentMps } from "../../../policy/incident/rule-inputs.ts";
import type { BurnScreening, PlannedBurn } from "../../../policy/planned-burn/planned-burn.ts";
import { burnPhrase, flownPhrase, manoeuvrePhrase, riskPhrase, topicOf } from "../phrases.ts";
import { defuseText, firstFew, paragraph } from "../text.ts";
import { button, buttonRow } from "./buttons.ts";
import type { CardFacts } from "./parts.ts";

const BURNS_SHOWN = 6;
const APPROACHES_SHOWN = 3;

/** What the burn does to the open approaches, the riskiest first, and what else it meets. */
function describeScreening(
  { state, fleet }: IncidentContext,
  { rescreen, knockOns }: BurnScreening,
): string[] {
  const { targetPc } = fleet.risk;
  const notable = knockOns
    .filter(({ pcBefore, outcome }) => Math.max(pcBefore, outcome.pc) > targetPc)
    .sort((a, b) => b.outcome.pc - a.outcome.pc)
    .map(({ id, pcBefore, outcome }) => {
      const other = state.incidents.find((one) => one.id === id);
      const name = other ? `${defuseText(topicOf(other), 80)} (${id})` : id;
      return `${outcome.pc > targetPc ? "⚠ " : ""}${name}: Pc ${formatProbability(pcBefore)} without it; with it, ${riskPhrase(outcome)}`;
    });
  const count = new Set(knockOns.map(({ id }) => id)).size;
  const calm = `${count} open ${count > 1 ? "approaches stay" : "approach stays"} under the target Pc`;
  const lines = count > 0 && notable.length === 0 ? [calm] : firstFew(notable, APPROACHES_SHOWN);
  if (rescreen.status !== "screened") return lines;
  const [worst] = rescreen.approaches.toSorted((a, b) => b.pc - a.pc);
  const met =
    worst && worst.pc > targetPc
      ? `⚠ After it, ${worst.name} passes at ${formatDistance(worst.missM)} on ${formatUtc(worst.tca)}, assumed Pc ${formatProbability(worst.pc)}`
      : "Nothing in the catalogue is over the target Pc for 7 days";
  return [...lines, met];
}

/** The cap is for avoidance and does not bind a planned burn. One over it may still be a slip of units. */
function describeCost({ state, incident, vehicle }: IncidentContext, burns: Manoeuvre): string[] {
  if (!vehicle?.propulsion) return [];
  const { budgetMps, capMps } = vehicle.propulsion;
  const costMps = totalDeltaVMps(burns);
  const leftMps = budgetMps - spentMps(state, incident) - costMps;
  return [
    ...(leftMps >= 0 ? [`${formatSpeed(leftMps)} left after it`] : []),
    ...(costMps > capMps
      ? [`⚠ It is over the cap for avoidance, ${formatSpeed(capMps)}. Check its units`]
      : []),
  ];
}

export function describePlannedBurn(
  context: IncidentContext,
  { request, screening, flown }: PlannedBurn,
): CardFacts {
  if (!request) throw new Error("A planned burn has a request");
  const { incident, now } = context;
  const { burns, id, source } = request;
  const isOpen = incident.closedAt === undefined;
  const name = defuseText(request.name, 200);
  const each = burns.length > 1 ? burns.map((burn) => `• ${burnPhrase(burn, now)}`) : [];
  const [first, ...rest] = flown;
  const progress = flown.length < burns.length ? `${flown.length} of ${burns.length} burns flown` : "Flown";
  const isRefused = openOffer(incident)?.verdict.tier === "refused" && !liveSequence(incident);
  return {
    icon: "🔵",
    push: `${name}, from ${formatUtc(burns[0].startAt, now)}`,
    blocks: [
      paragraph([`${name}: ${manoeuvrePhrase(burns, now)}`, ...firstFew(each, BURNS_SHOWN)].join("\n")),
    ],
    remarks: [
      ...(first ? [`${progress}: ${flownPhrase([first, ...rest], burns.slice(0, flown.length), now)}`] : []),
      ...(isOpen ? describeCost(context, burns) : []),
      ...(isOpen && screening ? describeScreening(context, screening) : []),
    ],
    buttons: buttonRow(isRefused && button("resolve", "Withdraw…", { incidentId: incident.id })),
    source: `Planned burn ${defuseText(id, 80)}. It came ${source}.`,
  };
}
