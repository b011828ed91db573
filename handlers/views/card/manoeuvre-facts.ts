import type { KnownBlock } from "@slack/types";
import type { ScreenedOption } from "../../../physics/avoidance/side-effects.ts";
import type { Instant } from "../../../physics/time.ts";
import type { RestOfManoeuvre } from "../../../policy/conjunction/approach.ts";
import { restOf } from "../../../policy/conjunction/under-way.ts";
import type { IncidentContext } from "../../../policy/incident/context.ts";
import { type Incident, liveSequence } from "../../../policy/incident/incident.ts";
import { canStop, completedBurns } from "../../../policy/procedure/sequence.ts";
import { manoeuvrePhrase, riskPhrase } from "../phrases.ts";
import { button, buttonRow } from "./buttons.ts";

// What the card says of a manoeuvre beyond its size: how far it has got, and what could replace it.

/** A spell of drag is the only manoeuvre that is checked before any of its burns is done. */
export const isSpell = ({ burnsDone }: RestOfManoeuvre): boolean => burnsDone === 0;

/** Why the remaining burns are not enough, and what can be done about it. */
export function describeShortfall(rest: RestOfManoeuvre, now: Instant): string {
  const { thrustShare, ifContinued, topUp } = rest;
  if (isSpell(rest))
    return `The rest of the spell leaves ${riskPhrase(ifContinued)}, short of the target, and goes on unless you abort`;
  const sharePct = Math.round(thrustShare * 100);
  const weak = sharePct < 100 ? `The thruster has delivered ${sharePct} % so far. At that rate the` : "The";
  const found = `${weak} remaining burns leave ${riskPhrase(ifContinued)}, short of the target. They still help, so they go ahead`;
  if (!topUp) return `${found}. No top-up reaches the target`;
  const burns = manoeuvrePhrase(topUp.burns, now);
  return topUp.replaces
    ? `${found} unless you replace them. Only that reaches the target, with about ${burns}`
    : `${found}. A top-up is proposed once they have flown: about ${burns}`;
}

export function describeBurnsDone({ incident, now }: IncidentContext, { burns }: ScreenedOption): string[] {
  const sequence = liveSequence(incident);
  const rest = restOf(incident);
  if (!sequence || burns.length === 1) return rest?.fallsShort ? [`⚠ ${describeShortfall(rest, now)}`] : [];
  const done = completedBurns(sequence).length;
  if (done === 0 && !rest) return [];
  const count = `${done} of ${burns.length} burns done`;
  if (rest?.burnsDone !== done) return [count];
  const stopping = `${count}. Stopping now would leave ${riskPhrase(rest.ifStopped)}`;
  return rest.fallsShort ? [stopping, `⚠ ${describeShortfall(rest, now)}`] : [stopping];
}

export function replaceButton(incident: Incident): KnownBlock[] {
  const confirm = {
    title: "Cancel the remaining burns?",
    text: "A top-up is then planned from what has flown. It needs a go of its own, and without one nothing more flies.",
    yes: "Cancel them",
  };
  const isOffered = !!restOf(incident)?.topUp && !!incident.sequence && canStop(incident.sequence);
  return buttonRow(
    isOffered && button("replace_rest", "Replace the rest", { incidentId: incident.id }, { confirm }),
  );
}
