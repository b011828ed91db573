import { formatSpeed } from "../figures.ts";
import type { Vehicle } from "../fleet/vehicle.ts";
import { type Refusal, refuse } from "../incident/context.ts";
import type { InputOf } from "../incident/inputs.ts";
import { findBurn, type Ledger, type NewLedgerEvent, ROUNDING_MPS, removeBurn } from "./ledger.ts";

// What an approver may do to the ledger's list of burns.

/** An avoidance burn stays, because its incident's record rests on it. */
export function withdrawBurn(ledger: Ledger, by: string, number: number): NewLedgerEvent[] | Refusal {
  const burn = findBurn(ledger, number);
  if (!burn) return refuse("unknown", `There is no burn ${number} on record. Nothing has changed.`);
  if (burn.flown)
    return refuse(
      "not_allowed",
      `Burn ${number} was flown by ${burn.flown.incidentId}, so it cannot be changed.`,
    );
  return [{ type: "BurnWithdrawn", by, number, deltaVMps: burn.deltaVMps, endedAt: burn.endedAt }];
}

/** Records a burn flown outside Gonogo, in place of a mistyped one if it `replaces` any. */
export function recordBurn(
  ledger: Ledger,
  vehicle: Vehicle | undefined,
  { by, deltaVMps, endedAt, replaces }: InputOf<"recordBurn">,
): NewLedgerEvent[] | Refusal {
  const withdrawn = replaces === undefined ? [] : withdrawBurn(ledger, by, replaces);
  if (!Array.isArray(withdrawn)) return withdrawn;
  if (!vehicle?.propulsion) return refuse("not_allowed", "This vehicle has no propulsion in its file.");
  const { spentMps } = replaces === undefined ? ledger : removeBurn(ledger, replaces);
  const leftMps = Math.max(0, vehicle.propulsion.budgetMps - spentMps);
  if (deltaVMps > leftMps + ROUNDING_MPS) {
    return refuse(
      "not_allowed",
      `That is more than the ${formatSpeed(leftMps)} that ${vehicle.name} has left, so nothing was recorded. Is it in m/s? If it is right, correct an earlier burn or budgetMps first.`,
    );
  }
  return [...withdrawn, { type: "BurnRecorded", by, deltaVMps, endedAt }];
}
