import { z } from "zod";
import { response } from "../../agent/grading.ts";
import { parseReply } from "../../agent/model/conversation.ts";
import { readInput } from "../input-file.ts";

const MAX_BYTES = 200e6;

const reply = z.object({
  model: z.string(),
  text: z.string(),
  call: z.object({ name: z.string(), arguments: z.string() }).optional(),
  cutOff: z.boolean(),
  inputTokens: z.number(),
  outputTokens: z.number(),
  costUsd: z.number(),
});

const attempt = z.object({
  model: z.string(),
  raw: response,
  afterPolicy: response,
  /** `none` where no card went up, so that no model was asked. */
  assessment: z.enum(["checked", "withheld", "unavailable", "none"]),
  seconds: z.number(),
  tape: z.array(reply),
});

const result = z.object({
  name: z.string(),
  incidentId: z.string().optional(),
  ruleOfThumb: response,
  codedPolicy: response,
  attempts: z.array(attempt),
});

const run = z.object({ ranAt: z.string(), results: z.array(result) });

/** A run holds what each arm answered and every reply of each model, and no grade. */
export type EvalRun = z.infer<typeof run>;
export type CaseResult = z.infer<typeof result>;
export type Attempt = z.infer<typeof attempt>;

export async function readRun(path: string): Promise<EvalRun> {
  const read = await readInput(path, MAX_BYTES, (bytes) => parseReply(run, bytes.toString()));
  if ("error" in read) throw new Error(`${path} is not a saved run. ${read.error.slice(0, 300)}`);
  return read.value;
}
