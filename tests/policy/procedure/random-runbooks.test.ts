import fc from "fast-check";
import { expect, test } from "vitest";
import { renderCard } from "../../../handlers/views/card/card.ts";
import { renderReplies, replayTransitions } from "../../../handlers/views/thread/thread.ts";
import { MINUTE } from "../../../physics/time.ts";
import { messageBlocks } from "../../../src/sandbox/slack/blocks.ts";
import { EVERYONE, minute, nobodyThere, ONCALL, passesFrom, withStation } from "../incident/givens.ts";
import { given, type Timeline } from "../incident/timeline.ts";
import { review, withRunbook } from "./runbook-givens.ts";

// For a longer search: GONOGO_STORIES=3000 GONOGO_SEED=7 npx vitest run tests/policy/procedure/random-runbooks
const numRuns = Number(process.env.GONOGO_STORIES ?? 150);
const seed = Number(process.env.GONOGO_SEED ?? 1);

const jump = fc.option(fc.integer({ min: 1, max: 4 }), { nil: undefined, freq: 2 });

const drafts = fc.array(
  fc.record({
    kind: fc.constantFrom("command", "command", "command", "if", "ask"),
    jump,
    rescue: jump,
    go: fc.constantFrom(false, false, true),
    undo: fc.boolean(),
    takesS: fc.constantFrom(0, 300),
  }),
  { minLength: 1, maxLength: 8, size: "max" },
);

/** Steps as a file would give them. Each has a channel of its own, named as it is. Those that nothing leads to are left out. */
function writeSteps(given) {
  const nameAt = (index) => (index < given.length ? `s${index}` : "end");
  const reached = new Set(["s0"]);
  return given.flatMap(({ kind, jump, rescue, go, undo, takesS }, index) => {
    const name = nameAt(index);
    if (!reached.has(name)) return [];
    const shows = (field) => ({ field, equals: 1 });
    const to = jump ? nameAt(index + jump) : kind === "if" ? "end" : undefined;
    const onFailure = kind === "command" && rescue ? nameAt(index + rescue) : undefined;
    for (const next of [to, onFailure, (kind === "if" || !to) && nameAt(index + 1)]) reached.add(next);
    const undone = undo
      ? { name: `undo_${name}`, command: "UNDO", doneWhen: shows(`undo_${name}`) }
      : undefined;
    const own = {
      command: { command: "DO", doneWhen: shows(name), takesS, onFailure, undo: undone },
      if: { if: shows(name) },
      ask: { ask: "Look." },
    }[kind];
    return [{ name, go, ...own, ...Object.fromEntries(to ? [["then", to]] : []) }];
  });
}

const happening = fc.oneof(
  {
    weight: 8,
    arbitrary: fc.record({
      send: fc.constantFrom("sent", "sent", "sent", "sent", "sent", "unknown", "failed", "not_sent"),
    }),
  },
  {
    weight: 8,
    arbitrary: fc.record({ reads: fc.constantFrom(1, 1, 0), ageMin: fc.constantFrom(0, 0, 0, 20) }),
  },
  {
    weight: 8,
    arbitrary: fc.record({
      answerBy: fc.constantFrom(...EVERYONE),
      holds: fc.constantFrom(true, true, false),
    }),
  },
  { weight: 8, arbitrary: fc.record({ waitMin: fc.constantFrom(1, 2, 5, 9, 9, 40) }) },
  { weight: 1, arbitrary: fc.record({ abort: fc.constantFrom(true, false, false) }) },
);

const plots = fc.record({
  steps: drafts.map(writeSteps),
  link: fc.constantFrom("constant", "manual", "passes"),
  approvers: fc.constantFrom(1, 1, 2),
  alone: fc.constantFrom(false, false, true),
  happenings: fc.array(happening, { minLength: 30, maxLength: 70, size: "max" }),
});

const commandsOf = (timeline: Timeline) => timeline.incident.sequence?.commands ?? [];

/** Tries to send every command, due or not, and gives those that the engine let go. */
function sendAll(timeline: Timeline, status: string, sendings) {
  for (const { id: commandId, name, status: before } of commandsOf(timeline)) {
    const byHand = before === "offered";
    if (timeline.tell(byHand ? { type: "claim", by: ONCALL, commandId } : { type: "intend", commandId }))
      continue;
    const { number } = timeline.incident.offer;
    sendings.push({ name, number, left: status !== "not_sent", after: timeline.events.length });
    timeline.tell(
      byHand
        ? { type: "reportSending", by: ONCALL, commandId, sent: status !== "not_sent" }
        : { type: "applyDelivery", commandId, status },
    );
  }
}

/** Plays a plot, then aborts what is left and lets every undo work. */
function play({ steps, link, approvers, alone, happenings }) {
  const when = { telemetry: { field: "wheelRpm", atLeast: 5500 } };
  const edits = [withRunbook({ title: "Random", when, approvers, standing: alone, steps })];
  const timeline = given(
    ...edits,
    ...(alone ? [nobodyThere] : []),
    ...(link === "passes" ? [withStation] : []),
  );
  timeline.manualLink = link === "manual";
  const passes =
    link === "passes" ? passesFrom(3, 200).map(({ from }) => ({ from, to: from + 70 * MINUTE })) : undefined;
  const [sendings, readings, cards] = [[], [], []];
  const all = (value) =>
    Object.fromEntries(
      steps.flatMap(({ name }) => [
        [name, value],
        [`undo_${name}`, value],
      ]),
    );
  review(timeline, true, passes);

  for (const { send, reads, ageMin, answerBy: by, holds, waitMin, abort } of happenings) {
    const before = { count: timeline.events.length, commands: commandsOf(timeline) };
    if (send) sendAll(timeline, send, sendings);
    if (waitMin) timeline.until(minute(timeline.now) + waitMin);
    if (abort) timeline.stop();
    if (reads !== undefined) {
      timeline.see(all(reads), timeline.now - ageMin * MINUTE);
      readings.push({
        at: timeline.now - ageMin * MINUTE,
        reads,
        ...before,
        events: timeline.events.slice(before.count),
      });
    }
    if (by && timeline.approve(by)) {
      const step = timeline.incident.sequence?.visits?.at(-1)?.step ?? "s0";
      timeline.tell({ type: "answerStep", by, offer: timeline.incident.offer.number, step, holds });
    }
    review(timeline, true, passes);
    if (timeline.events.length > before.count) cards.push(renderCard(timeline.context));
  }
  timeline.stop();
  for (let round = 0; round < 40 && timeline.incident.sequence?.ended === false; round++) {
    sendAll(timeline, "sent", sendings);
    timeline.until(minute(timeline.now) + 6).see(all(1));
  }
  return { timeline, steps, approvers, alone, sendings, readings, cards };
}

const stories = fc.sample(plots, { numRuns, seed }).map(play);

const inEveryStory = (title: string, check: (story: (typeof stories)[number]) => void) =>
  test(title, () => {
    for (const [index, story] of stories.entries()) {
      try {
        check(story);
      } catch (cause) {
        throw new Error(`Story ${index} of seed ${seed}: ${JSON.stringify(story.steps)}`, { cause });
      }
    }
  });

/** Reads the file as its author would, and gives the command that these events lead to with every go in hand. */
function findCommandDue(steps, approvers: number, events): string | undefined {
  const answers = (step) => events.filter((event) => event.type === "StepAnswered" && event.step === step);
  for (let index = 0; index >= 0 && index < steps.length; ) {
    const step = steps[index];
    if (step.go && new Set(answers(`go:${step.name}`).map(({ by }) => by)).size < approvers) return undefined;
    let to = step.then;
    if (step.command) {
      const status = events.findLast(
        ({ type, commandId }) => type === "CommandMoved" && commandId.endsWith(`.${step.name}`),
      )?.status;
      if (status === "failed") to = step.onFailure ?? "end";
      else if (status !== "done") return step.name;
    } else {
      const [answer] = answers(step.name);
      if (!answer) return undefined;
      if (step.if && !answer.holds) to = undefined;
    }
    index = to ? steps.findIndex(({ name }) => name === to) : index + 1;
  }
  return undefined;
}

const isUndo = ({ name }) => name.startsWith("undo_");

inEveryStory(
  "nothing is sent off the runbook's path, or without its go",
  ({ timeline, steps, approvers, alone, sendings }) => {
    for (const { name, after } of sendings.filter((one) => !isUndo(one))) {
      const before = timeline.events.slice(0, after);
      const run = before.slice(before.findLastIndex(({ type }) => type === "Judged"));
      const approvals = new Set(before.filter(({ type }) => type === "Approved").map(({ by }) => by));
      expect(run.some(({ type }) => type === "Authorised") && (alone || approvals.size >= approvers)).toBe(
        true,
      );
      expect(run.some(({ type }) => type === "Stopped")).toBe(false);
      expect(name).toBe(findCommandDue(steps, approvers, run));
    }
  },
);

inEveryStory("no step leaves twice in one excursion", ({ timeline, sendings }) => {
  const names = sendings.filter((one) => one.left && !isUndo(one)).map(({ name }) => name);
  expect(names).toEqual([...new Set(names)]);
  expect(timeline.state.incidents).toHaveLength(1);
});

inEveryStory("nothing branches on stale data or an unknown outcome", ({ timeline, readings }) => {
  for (const { at, reads, commands, count, events } of readings) {
    const reachedAt = timeline.events.slice(0, count).findLast(({ type }) => type === "StepReached")?.at;
    for (const { holds } of events.filter(({ type }) => type === "StepAnswered")) {
      expect(holds).toBe(reads === 1);
      expect(at).toBeGreaterThanOrEqual(
        Math.max(reachedAt - 5 * MINUTE, ...commands.map(({ sentAt = 0 }) => sentAt)),
      );
    }
    for (const { commandId } of events.filter(({ status }) => status === "failed")) {
      const { status, sentAt, takesS } = commands.find(({ id }) => id === commandId);
      expect([status, reads]).toEqual(["sent", 0]);
      expect(at).toBeGreaterThan(sentAt + takesS * 1000);
    }
  }
});

inEveryStory("every stop is undone", ({ timeline, steps, sendings }) => {
  const { sequence } = timeline.incident;
  expect(sequence?.ended).not.toBe(false);
  if (!sequence?.stopped) return expect(sendings.filter(isUndo)).toEqual([]);
  for (const { name } of steps.filter(({ undo }) => undo)) {
    const [sent, undone] = [name, `undo_${name}`].map((one) =>
      sendings.findLastIndex((each) => each.name === one && each.left),
    );
    if (sent >= 0) expect([undone > sent, timeline.statuses[`undo_${name}`]]).toEqual([true, "done"]);
  }
});

inEveryStory("every card and reply is one that Slack would take", ({ timeline, cards }) => {
  const own = timeline.events
    .filter(({ incidentId }) => incidentId)
    .map((event, version) => ({ ...event, version, hash: "" }));
  for (const { blocks } of [...cards, ...renderReplies(replayTransitions(own)).map(({ message }) => message)])
    expect(messageBlocks.safeParse(blocks).error).toBeUndefined();
});

test("the stories reach every way that a procedure can go", () => {
  const count = (wanted) => stories.filter(({ timeline }) => timeline.events.some(wanted)).length;
  const ways = [
    ({ type, value }) => type === "StepAnswered" && value === 1,
    ({ type, value }) => type === "StepAnswered" && value === 0,
    ({ type, step }) => type === "StepAnswered" && step.startsWith("go:"),
    ({ type }) => type === "CheckUnreadable",
    ({ status, reason }) => status === "failed" && reason?.includes("overdue"),
    ({ status }) => status === "unknown",
    ({ type, undos }) => type === "Stopped" && undos.length > 0,
  ];
  expect(Math.min(...ways.map(count))).toBeGreaterThan(2);
});
