// How what release 0.1.0 stored, in format 1, becomes what the code reads today.

// biome-ignore lint/suspicious/noExplicitAny: the types of an old format are gone, and the released backups test these.
export type Stored = any;

/** One change of format. Each function alters a freshly parsed value in place. */
export interface Upgrade {
  event?(event: Stored): void;
  incident?(incident: Stored): void;
  ledger?(ledger: Stored): void;
}

/** An option had one burn, and now has a list. Options stand in offers, sequences and plans, always under this key. */
function listBurnsOfOptions(value: Stored): void {
  if (typeof value !== "object" || value === null) return;
  if (value.option?.burn) {
    const { burn, ...option } = value.option;
    value.option = { ...option, burns: [burn] };
  }
  for (const inner of Object.values(value)) listBurnsOfOptions(inner);
}

/** Applied in order, so each sees the names that the earlier ones leave. */
export const UPGRADES_FROM_FORMAT_1: Upgrade[] = [
  { event: listBurnsOfOptions, incident: listBurnsOfOptions },
];
