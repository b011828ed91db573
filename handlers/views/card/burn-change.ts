import { type Manoeuvre, totalDeltaVMps } from "../../../physics/avoidance/burn.ts";
import type { Instant } from "../../../physics/time.ts";
import { formatSpeed, formatUtc } from "../../../policy/figures.ts";
import type { IncidentContext } from "../../../policy/incident/context.ts";
import { findCurrentChange, keyOf } from "../../../policy/planned-burn/changes.ts";
import { type BurnChange, plannedBurnOf } from "../../../policy/planned-burn/planned-burn.ts";
import { riskPhrase } from "../phrases.ts";
import { capitalise } from "../text.ts";
import { buttonRow, buttonWith } from "./buttons.ts";
import type { CardFacts } from "./parts.ts";

export const CHANGE_BURN = "change_burn";

const CHEAPEST_FIRST: BurnChange["kind"][] = ["approve", "move", "resize", "drop"];

function describeChange(id: string, given: Manoeuvre, change: BurnChange, now: Instant): string {
  const name = `the planned burn of ${id}`;
  if (change.kind === "drop")
    return `Without ${name}, avoiding this takes ${formatSpeed(change.avoidanceMps)}`;
  const [was, is] = [given, change.burns].map((burns) =>
    change.kind === "move" ? formatUtc(burns[0].startAt, now) : formatSpeed(totalDeltaVMps(burns)),
  );
  const what = {
    approve: `Approving ${name}`,
    move: `Moving ${name} from ${was} to ${is}`,
    resize: `Resizing ${name} from ${was} to ${is}`,
  }[change.kind];
  return `${what} would clear this with no other burn: ${riskPhrase(change.outcome)}`;
}

/** An approach's facts, with the cheapest change to a planned burn that would answer it. */
export function addBurnChange(context: IncidentContext, facts: CardFacts): CardFacts {
  const [best] = context.state.incidents
    .flatMap((one) => {
      const planned = one.closedAt === undefined ? plannedBurnOf(one) : undefined;
      const change = planned && findCurrentChange(context, planned);
      return planned?.request && change?.forIncidentId === context.incident.id
        ? { id: one.id, given: planned.request.burns, change }
        : [];
    })
    .sort((a, b) => CHEAPEST_FIRST.indexOf(a.change.kind) - CHEAPEST_FIRST.indexOf(b.change.kind));
  if (!best) return facts;
  const { id, given, change } = best;
  const says = describeChange(id, given, change, context.now);
  const verb = capitalise(change.kind);
  const next = change.burns
    ? "The changed burn is screened, and needs a go on its own card"
    : "This approach is planned again";
  const confirm = {
    title: `${verb} the planned burn?`,
    text: `${id} is called off as it stands. ${next}.`,
    yes: verb,
  };
  const take = buttonWith(
    CHANGE_BURN,
    `${verb} planned burn`,
    { incidentId: id, key: keyOf(change) },
    { confirm },
  );
  return {
    ...facts,
    remarks: [...facts.remarks, `💡 ${says}`],
    buttons: [...facts.buttons, ...buttonRow(change.kind !== "approve" && take)],
  };
}
