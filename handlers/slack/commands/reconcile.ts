import { createHash } from "node:crypto";
import { NOT_APPROVER } from "../../../policy/engine/decide.ts";
import { isApprover, nameOf } from "../../../policy/fleet/fleet.ts";
import { applyLocksToIncidents } from "../../jobs/locks.ts";
import type { Services } from "../../ports/services.ts";
import type { DecisionServices } from "../../submit.ts";
import { restoreSummaryMessage } from "../../views/home/restore-summary.ts";
import { RECONCILED } from "../../views/notice.ts";
import { type Message, messageOf } from "../../views/text.ts";
import { refusalMessage } from "../private-replies.ts";
import type { SlashCall } from "./subcommand.ts";

type Needs = DecisionServices & Pick<Services, "locks" | "notices">;

/** A confirmation code derived from the figures, so that it is void if they change after the approver has read them. */
const codeFor = (figures: unknown): string =>
  String(1000 + (createHash("sha256").update(JSON.stringify(figures)).digest().readUInt32BE() % 9000));

/** Shows each vehicle's state in a restored store. Given the code that it showed, it lifts the lock. */
export async function reconcile({ services, user, text }: SlashCall<Needs>): Promise<Message> {
  if (!isApprover(services.fleet, user)) return refusalMessage(NOT_APPROVER);
  const lock = (await services.locks.all()).find(({ cause }) => cause === "restored");
  if (!lock) return messageOf(["There is nothing to reconcile: no restore has locked commanding."]);

  // Apply the lock to every open incident first, so that lifting it cannot release a sequence that it should have stopped.
  await applyLocksToIncidents(services);
  const states = await Promise.all(
    services.fleet.vehicles.map(async (vehicle) => ({
      vehicle,
      state: await services.logs.state(vehicle.name),
    })),
  );
  const code = codeFor([
    lock.since,
    states.map(({ state: { ledger } }) => [ledger.spentMps, ledger.lastBurnEndAt]),
  ]);
  if (text !== code)
    return restoreSummaryMessage(states, { code, wrongCode: text !== "", now: services.now() });

  await services.locks.lift(lock);
  await services.notices.add(RECONCILED, `By ${nameOf(services.fleet, user)}.`, services.now());
  const [other] = await services.locks.all();
  return messageOf([
    other
      ? `Reconciled, but commanding is still locked: ${other.reason}.`
      : "Reconciled. Commanding is unlocked.",
  ]);
}
