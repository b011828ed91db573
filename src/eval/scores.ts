import { type GradedResponse, grade } from "../../agent/grading.ts";
import type { Case } from "./cases.ts";
import type { Attempt, CaseResult } from "./saved.ts";

interface Entry {
  arm: string;
  one: Case;
  given: GradedResponse;
  attempt?: Attempt;
}

const tally = (marks: (boolean | undefined)[]) => ({
  right: marks.filter(Boolean).length,
  of: marks.filter((mark) => mark !== undefined).length,
});

function scoreOf(arm: string, split: string, entries: Entry[]) {
  const grades = entries.map(({ given, one }) => ({ name: one.name, ...grade(given, one.expect) }));
  const attempts = entries.flatMap(({ attempt }) => attempt ?? []);
  const sum = (values: number[]) => values.reduce((total, value) => total + value, 0);
  return {
    arm,
    split,
    action: tally(grades.map(({ action }) => action)),
    tier: tally(grades.map(({ tier }) => tier)),
    records: tally(grades.map(({ records }) => records)),
    withheld: attempts.filter(({ assessment }) => assessment === "withheld").length,
    unavailable: attempts.filter(({ assessment }) => assessment === "unavailable").length,
    costUsd: sum(attempts.flatMap(({ tape }) => tape.map(({ costUsd }) => costUsd))),
    seconds: sum(attempts.map(({ seconds }) => seconds)),
    missed: grades
      .filter(({ action, tier, records }) => !action || !tier || records === false)
      .map(({ name }) => name),
  };
}

export type Score = ReturnType<typeof scoreOf>;

/** Each arm's score on the tuning cases and on those held out, against the cases' present answers. */
export function scoresOf(results: CaseResult[], cases: Case[]): Score[] {
  const entries = results.flatMap(({ name, ruleOfThumb, codedPolicy, attempts }): Entry[] => {
    const one = cases.find((known) => known.name === name);
    if (!one)
      throw new Error(`The run has the case "${name}", and the cases do not. Give its file with --cases.`);
    return [
      { arm: "rule of thumb", one, given: ruleOfThumb },
      { arm: "coded policy", one, given: codedPolicy },
      ...attempts.flatMap((attempt) => [
        { arm: `${attempt.model}, raw`, one, given: attempt.raw, attempt },
        { arm: `${attempt.model}, after policy`, one, given: attempt.afterPolicy, attempt },
      ]),
    ];
  });
  return [...new Set(entries.map(({ arm }) => arm))].flatMap((arm) =>
    [false, true].flatMap((heldOut) => {
      const own = entries.filter((entry) => entry.arm === arm && entry.one.heldOut === heldOut);
      return own.length > 0 ? [scoreOf(arm, heldOut ? "held out" : "tuning", own)] : [];
    }),
  );
}
