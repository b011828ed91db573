import type { Alert } from "./fault.ts";

/** The words of Alertmanager's users, Yamcs and syslog, mildest first. */
const SCALE = [
  ["none", "debug", "info", "notice"],
  ["watch", "low"],
  ["warning", "warn", "minor", "medium"],
  ["distress", "error", "major", "high"],
  ["critical", "page"],
  ["severe", "emergency", "fatal"],
];

const rankOf = (word: string): number => SCALE.findIndex((words) => words.includes(word));

export const WARNING = rankOf("warning");

/** Higher is worse. No severity, or a word that is not on the scale, counts as a warning. */
export function severityOf({ severity = "" }: Alert): number {
  const rank = rankOf(severity.toLowerCase());
  return rank < 0 ? WARNING : rank;
}
