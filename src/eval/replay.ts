import { replayRecording } from "../../agent/model/recording.ts";
import { MINUTE } from "../../physics/time.ts";
import type { Models } from "../models.ts";
import type { Scenario } from "../sandbox/scenario.ts";
import { readCases, scenarioOf } from "./cases.ts";
import { readRun } from "./saved.ts";

const titleOf = (name: string): string => `Replay: ${name}`;

/** A saved run as scenarios for the sandbox, each with its first model's replies. The checks and the policy run anew. */
export async function readReplay(path: string) {
  const { ranAt, results } = await readRun(path);
  const taped = results.filter(({ attempts }) => attempts[0]?.tape.length);
  const scenarios = new Map<string, Scenario>();
  for (const one of await readCases()) {
    const model = taped.find(({ name }) => name === one.name)?.attempts[0]?.model;
    const summary = `No model is running. These are the replies that ${model} gave on ${ranAt.slice(0, 10)}.`;
    if (model) scenarios.set(one.name, { ...(await scenarioOf(one)), title: titleOf(one.name), summary });
  }
  if (scenarios.size === 0) throw new Error(`${path} has no model's replies to any of Gonogo's own cases.`);

  function modelsFor({ title }: Scenario): Models | undefined {
    const { incidentId, attempts: [first] = [] } = taped.find(({ name }) => titleOf(name) === title) ?? {};
    return first && incidentId
      ? { model: replayRecording(first.tape, incidentId), dailyUsd: 1, longestMs: MINUTE }
      : undefined;
  }
  return { scenarios, modelsFor };
}
