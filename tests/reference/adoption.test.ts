import { readdirSync, readFileSync } from "node:fs";
import { afterEach, beforeAll, expect, it, vi } from "vitest";
import { planScreenedOptions } from "../../physics/avoidance/screened-options.ts";
import { readCdms } from "../../physics/formats/cdm/cdm.ts";
import { conjunctionOf } from "../../physics/formats/cdm/conjunction.ts";
import { governingAssessment } from "../../policy/conjunction/approach.ts";
import type { Scenario } from "../../src/sandbox/scenario.ts";
import { loadOtherTraffic } from "../../src/workers/tasks.ts";
import { buttonsOf, ONCALL } from "../end-to-end/control-room.ts";
import { secondOpinion } from "../physics/probability/second-opinion.ts";
import { openConsole } from "../sandbox/open-console.ts";

const FOLDER = new URL("../../../shared/reference/cdm/nasa-operational/", import.meta.url);
const FILES = readdirSync(FOLDER);
const TARGET_PC = 3.2e-6;

/** What one plan may cost, about twice the most that any takes. Going over throws, so a search that never ends fails and does not hang. */
const work = vi.hoisted(() => {
  const most = { burnsTried: 80_000, probabilities: 600, daysFlown: 1000 };
  const done = { burnsTried: 0, probabilities: 0, daysFlown: 0 };
  const counting =
    (name, run, amountOf = (..._) => 1) =>
    (...inputs) => {
      done[name] += amountOf(...inputs);
      if (done[name] > most[name]) throw new Error(`The planner went over ${most[name]} ${name}`);
      return run(...inputs);
    };
  const reset = () => Object.assign(done, { burnsTried: 0, probabilities: 0, daysFlown: 0 });
  return { counting, reset };
});

vi.mock("../../physics/avoidance/burn-limits.ts", async (original) => {
  const real = await original();
  const findFlyableBurns = (...inputs) => {
    const envelope = real.findFlyableBurns(...inputs);
    return { ...envelope, nearest: work.counting("burnsTried", envelope.nearest) };
  };
  return { ...real, findFlyableBurns };
});

// These two come from the build, because the test runner's own loader makes their inner loops several times slower.
vi.mock("../../physics/probability/choose-method.ts", async () => {
  const real = await import("../../dist/physics/probability/choose-method.js");
  return { ...real, estimateProbability: work.counting("probabilities", real.estimateProbability) };
});
vi.mock("../../physics/orbit/propagate.ts", async () => {
  const real = await import("../../dist/physics/orbit/propagate.js");
  const days = (_, seconds) => Math.abs(seconds) / 86_400;
  return { ...real, propagate: work.counting("daysFlown", real.propagate, days) };
});

// With the sample vehicle in the fleet, watching its telemetry for days would be most of the work.
const opened = openConsole({ vehicles: [] });

let emptyRun: Scenario;

beforeAll(async () => {
  await opened.controls.start();
  await opened.controls.stop();
  emptyRun = opened.sandbox.scenario;
  // The planner runs in this thread so that its work can be counted. Nobody looks at the charts.
  const plan = async ({ conjunction, limits, surroundings }) => {
    const company = await loadOtherTraffic(surroundings);
    work.reset();
    return planScreenedOptions(conjunction, limits, company);
  };
  Object.assign(opened.sandbox.services.physics, { plan, chart: async () => undefined });
});
afterEach(() => expect(opened.errors.splice(0)).toEqual([]));

const textOf = (name) =>
  readFileSync(
    new URL(
      FILES.find((file) => file.startsWith(name)),
      FOLDER,
    ),
    "utf8",
  );
const cards = () => opened.sandbox.slack.messages().filter(({ threadTs }) => !threadTs);
const incidents = async () => (await opened.sandbox.services.logs.list({ limit: 10 })).incidents;

async function adopt(text) {
  const { controls, sandbox } = opened;
  await sandbox.start(emptyRun);
  await controls.dropCdm(text);
  await controls.takeOffer(controls.status().offers[0].id);
  return (await incidents())[0];
}

it("has 27 operational messages", () => expect(FILES).toHaveLength(27));

it.each(FILES)("plans for %s, adopted in the sandbox, with bounded work", async (file) => {
  const { sandbox } = opened;
  const text = textOf(file);
  const incident = await adopt(text);
  const { level, notable, hbrM, tca, risk } = governingAssessment(incident);
  expect(cards()).toHaveLength(notable ? 1 : 0);
  if (risk.pc > TARGET_PC) expect(incident.approach.planning.proposals).not.toEqual([]);
  if (level !== "red") return;

  expect(buttonsOf(cards()[0])).toContain("approve");
  await sandbox.slack.click({ userId: ONCALL, ts: cards()[0].ts, actionId: "approve" });
  await sandbox.advanceTo(tca - 1);
  expect(sandbox.uplinked.map(({ step }) => step)).toEqual(["preheat", "burn"]);
  const { burns } = (await incidents())[0].approach.flown;
  expect(secondOpinion(conjunctionOf(readCdms(text)[0], 0, hbrM), burns).pc2d).toBeLessThan(TARGET_PC);
  expect((await incidents())[0].approach.flown.predicted.pc).toBeLessThan(TARGET_PC);
});

it("keeps a verified burn when a message comes for an approach 219 days later", async () => {
  const { offer } = await adopt(textOf("000032060_conj_000035644"));
  await opened.controls.dropCdm(textOf("000032060_conj_000044396"));

  const [later, first] = await incidents();
  expect(first.offer.proposal.option.burns[0]).toEqual(offer.proposal.option.burns[0]);
  expect(later.offer.proposal.option.reachesTarget).toBe(true);
  for (const card of cards()) expect(buttonsOf(card)).toContain("approve");
});
