import { type Ledger, type LedgerBurn, listBurns } from "../incident.ts";

/** More than a vehicle that thrusts on every orbit flies in the ten days for which a message can matter. */
const BURNS_KEPT = 200;

/** Sums of decimals are not exact, and a burn may use the budget to its end. */
export const ROUNDING_MPS = 1e-9;

export function addBurn(ledger: Ledger, burn: Omit<LedgerBurn, "number">): Ledger {
  const before = listBurns(ledger);
  const number = (ledger.lastBurnNumber ?? before.length) + 1;
  return {
    ...ledger,
    spentMps: ledger.spentMps + burn.deltaVMps,
    lastBurnEndAt: Math.max(ledger.lastBurnEndAt ?? 0, burn.endedAt),
    lastBurnNumber: number,
    burns: [...before, { ...burn, number }].slice(-BURNS_KEPT),
  };
}

export const findBurn = (ledger: Ledger, number: number): LedgerBurn | undefined =>
  listBurns(ledger).find((burn) => burn.number === number);

export function removeBurn(ledger: Ledger, number: number): Ledger {
  const before = listBurns(ledger);
  const burns = before.filter((burn) => burn.number !== number);
  const ends = burns.map(({ endedAt }) => endedAt);
  const leftMps = ledger.spentMps - (findBurn(ledger, number)?.deltaVMps ?? 0);
  return {
    ...ledger,
    spentMps: leftMps < ROUNDING_MPS ? 0 : leftMps,
    lastBurnEndAt: ends.length > 0 ? Math.max(...ends) : undefined,
    lastBurnNumber: ledger.lastBurnNumber ?? before.length,
    burns,
  };
}
