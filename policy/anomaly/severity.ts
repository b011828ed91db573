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

export const INFO = rankOf("info");
export const WARNING = rankOf("warning");
export const CRITICAL = rankOf("critical");

/** Higher is worse. No severity, or a word that is not on the scale, counts as a warning. */
export function severityOf({ severity = "" }: { severity?: string }): number {
  const rank = rankOf(severity.toLowerCase());
  return rank < 0 ? WARNING : rank;
}
