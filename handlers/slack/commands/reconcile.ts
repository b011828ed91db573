import { createHash } from "node:crypto";
import { NOT_APPROVER } from "../../../policy/engine/decide.ts";
import { isApprover, nameOf } from "../../../policy/fleet/fleet.ts";
import { applyLocksToIncidents } from "../../jobs/locks.ts";
import { restoreSummaryMessage } from "../../views/home/restore-summary.ts";
import { RECONCILED } from "../../views/notice.ts";
import { type Message, messageOf } from "../../views/text.ts";
import { refusalMessage } from "../private-replies.ts";
import type { SlashCall } from "./subcommand.ts";

/** Four digits that can only be had by reading the figures that they stand for. */
const codeFor = (figures: unknown): string =>
  String(1000 + (createHash("sha256").update(JSON.stringify(figures)).digest().readUInt32BE() % 9000));

/** Shows what a restored store believes. Given the code that it showed, it lifts the lock. */
export async function reconcile({ services, user, text }: SlashCall): Promise<Message> {
  if (!isApprover(services.fleet, user)) return refusalMessage(NOT_APPROVER);
  const lock = (await services.locks.all()).find(({ cause }) => cause === "restored");
  if (!lock) return messageOf(["There is nothing to reconcile: no restore has locked commanding."]);

  // No sequence may come out from under the lock without having met it.
  await applyLocksToIncidents(services);
  const beliefs = await Promise.all(
    services.fleet.vehicles.map(async (vehicle) => ({
      vehicle,
      state: await services.logs.state(vehicle.name),
    })),
  );
  const code = codeFor([
    lock.since,
    beliefs.map(({ state: { ledger } }) => [ledger.spentMps, ledger.lastBurnEndAt]),
  ]);
  if (text !== code)
    return restoreSummaryMessage(beliefs, { code, wrongCode: text !== "", now: services.now() });

  await services.locks.lift(lock);
  await services.notices.add(RECONCILED, `By ${nameOf(services.fleet, user)}.`, services.now());
  const [other] = await services.locks.all();
  return messageOf([
    other
      ? `Reconciled, but commanding is still locked: ${other.reason}.`
      : "Reconciled. Commanding is unlocked.",
  ]);
}
