import { burnEnd } from "../../physics/avoidance/burn.ts";
import type { Instant, Span } from "../../physics/time.ts";
import { BURN, placeholdersIn } from "../fleet/actions.ts";
import type { Vehicle } from "../fleet/vehicle.ts";
import { burnOf, type UnchainedCommand } from "../procedure/steps.ts";
import { failed, type RuleInputs, type RuleResult } from "./rule-inputs.ts";

// Burns go up passes ahead of their time, so two manoeuvres that never thrust together can still share the queue on board.

/** For each burn among these commands, from when it can be loaded until it has flown. */
export const listLoadedSpans = (commands: UnchainedCommand[]): Span[] =>
  commands.flatMap((command) => {
    const burn = burnOf(command);
    const before = commands.find(({ name }) => name === command.roomAfter);
    const leaving = before && burnOf(before);
    return burn ? { from: Math.max(command.sendAt, leaving ? burnEnd(leaving) : 0), to: burnEnd(burn) } : [];
  });

/** An undo with no time in it cannot tell one manoeuvre's commands from another's. */
const undoesByTime = ({ actions }: Vehicle): boolean =>
  Object.values(actions[BURN]?.steps ?? {}).every(
    (step) => !step || Object.values(step.undo.arguments).flatMap(placeholdersIn).includes("startAt"),
  );

/** What rule R6 also asks of a manoeuvre whose burns would wait on board beside another's. */
export function checkRoomOnBoard(
  commands: UnchainedCommand[],
  vehicle: Vehicle,
  busy: RuleInputs["busy"],
): RuleResult | undefined {
  const own = listLoadedSpans(commands);
  const all = [...own, ...busy.flatMap(({ loaded = [] }) => loaded)];
  const countAt = (spans: Span[], at: Instant) =>
    spans.filter(({ from, to }) => from <= at && at < to).length;
  const { maxLoaded = Infinity } = vehicle.propulsion ?? {};
  for (const { from: at } of all) {
    const other = countAt(own, at) > 0 && busy.find(({ loaded = [] }) => countAt(loaded, at) > 0);
    if (!other) continue;
    const together = `it would wait on board beside the burn of ${other.incidentId}`;
    if (countAt(all, at) > maxLoaded)
      return failed(`${together}, and there is room for ${maxLoaded}. Abort that one first`);
    if (!undoesByTime(vehicle))
      return failed(
        `${together}, and an undo with no {startAt} in the vehicle's file could cancel both. Abort that one first`,
      );
  }
  return undefined;
}
