import { mkdir } from "node:fs/promises";
import { dirname, join } from "node:path";
import writeFileAtomic from "write-file-atomic";
import { stringify } from "yaml";
import { withDailyBudget } from "../../agent/model/budget.ts";
import { Conversation } from "../../agent/model/conversation.ts";
import { researchStorm } from "../../agent/research/storm.ts";
import { iso } from "../../physics/time.ts";
import { createLog } from "../log.ts";
import { readModels } from "../models.ts";
import { readCases } from "./cases.ts";
import { runCases } from "./run.ts";
import { type EvalRun, readRun } from "./saved.ts";
import { type Score, scoresOf } from "./scores.ts";

export interface EvalOptions {
  regrade?: string;
  cases?: string;
  only?: string[];
  model?: string[];
  out?: string;
}

/** The models to try. A run has no store, so the day's limit holds for the run as a whole. */
function armsOf(ids: string[] | undefined) {
  let spentUsd = 0;
  const spending = {
    todayUsd: async () => spentUsd,
    async add(usd: number) {
      spentUsd += usd;
    },
  };
  const arms = (ids ?? [undefined]).flatMap((only) => readModels({ only }) ?? []);
  if (ids && arms.length === 0) throw new Error("--model needs NEBIUS_API_KEY or GONOGO_MODEL_URL.");
  return arms.map((arm) => ({ ...arm, model: withDailyBudget(arm.model, spending, arm.dailyUsd) }));
}

/** Runs the cases and saves the run, or grades a saved one again. */
export async function evaluate(options: EvalOptions): Promise<{ file: string; scores: Score[] }> {
  const all = await readCases(options.cases);
  const unknown = options.only?.find((name) => !all.some((one) => one.name === name));
  if (unknown)
    throw new Error(`No case is named "${unknown}". There are: ${all.map(({ name }) => name).join(", ")}`);
  const chosen = ({ name }: { name: string }) => options.only?.includes(name) ?? true;
  if (options.regrade) {
    const saved = await readRun(options.regrade);
    return { file: options.regrade, scores: scoresOf(saved.results.filter(chosen), all) };
  }
  const cases = all.filter(chosen);
  const arms = armsOf(options.model);

  const run: EvalRun = { ranAt: iso(Date.now()), results: [] };
  const file = options.out ?? join("eval-runs", `${run.ranAt.replaceAll(":", "")}.json`);
  await mkdir(dirname(file), { recursive: true });
  for await (const result of runCases(cases, arms, createLog("warn"))) {
    run.results.push(result);
    // Saved after each case, so that a run that is cut short keeps what it paid for.
    await writeFileAtomic(file, `${JSON.stringify(run, null, 1)}\n`);
    console.error(`${run.results.length}/${cases.length} ${result.name}`);
  }
  return { file, scores: scoresOf(run.results, all) };
}

/** A file of one case: the conjunction scenario during a named storm, whose Kp is researched on the web. */
export async function stormCase(name: string): Promise<string> {
  const models = readModels();
  if (!models?.search) throw new Error("--storm needs a model and TAVILY_API_KEY.");
  const conversation = new Conversation({ ...models, stopping: new AbortController().signal });
  const claim = await researchStorm(conversation, models.search, name);
  if (!claim) throw new Error(`No page was found that gives the Kp of "${name}" word for word.`);
  const pattern = (await readCases()).find(({ kp, cdm, alert }) => kp !== undefined && !cdm && !alert);
  return stringify([{ name, source: `${claim.url}: ${claim.quote}`, kp: claim.kp, expect: pattern?.expect }]);
}
