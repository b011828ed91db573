import fc from "fast-check";
import { describe, expect, it } from "vitest";
import { renderCard } from "../../../handlers/views/card/card.ts";
import type { Message } from "../../../handlers/views/text.ts";
import { renderReplies, replayTransitions } from "../../../handlers/views/thread/thread.ts";
import { burnEnd } from "../../../physics/avoidance/burn.ts";
import { MINUTE, SECOND } from "../../../physics/time.ts";
import { judge } from "../../../policy/authority/judge.ts";
import type { RuleInputs } from "../../../policy/authority/rule-inputs.ts";
import { governingAssessment } from "../../../policy/conjunction/approach.ts";
import type { CdmAssessment } from "../../../policy/conjunction/assessment.ts";
import { evolve } from "../../../policy/engine/evolve.ts";
import { isAdvice } from "../../../policy/fleet/actions.ts";
import type { EventOf, NewEvent } from "../../../policy/incident/events.ts";
import { emptyState, type Incident, liveSequence } from "../../../policy/incident/incident.ts";
import { abortBy, canStop, completedBurns } from "../../../policy/procedure/sequence.ts";
import { messageBlocks } from "../../../src/sandbox/slack/blocks.ts";
import { expectPlainCard } from "../../views/plain-card.ts";
import { EVERYONE, T, warning } from "./givens.ts";
import { plots, renames } from "./plots.ts";
import { type Sending, Story } from "./story.ts";
import { given } from "./timeline.ts";

// For a longer search: GONOGO_STORIES=3000 GONOGO_SEED=7 npx vitest run tests/policy/incident/properties
const numRuns = Number(process.env.GONOGO_STORIES ?? 120);
const seed = Number(process.env.GONOGO_SEED ?? 1);

const stories = fc.sample(plots, { numRuns, seed }).map((plot) => new Story(plot));

function inEveryStory(title: string, check: (story: Story) => void): void {
  it(title, () => {
    for (const [index, story] of stories.entries()) {
      try {
        check(story);
      } catch (cause) {
        throw new Error(`Story ${index} of seed ${seed}: ${JSON.stringify(story.setting)}`, { cause });
      }
    }
  });
}

const eventsIn = <Type extends NewEvent["type"]>({ events }: Story, type: Type) =>
  events.filter((event) => event.type === type) as EventOf<Type>[];

const stepsSent = ({ sendings }: Story): Sending[] => sendings.filter(({ command }) => !command.undoes);

/** The proposal that a command came from, as it was last judged before the command left. */
const judgedFor = ({ events }: Story, { incidentId, position }: Sending) =>
  events
    .slice(0, position)
    .findLast((event) => event.type === "Judged" && event.incidentId === incidentId) as EventOf<"Judged">;

const offerOf = (commandId: string): string => commandId.split(".").slice(0, 2).join(".");

const askedOf = (story: Story, type: string, incidentId: string) =>
  story.requests.filter(
    ({ input, before }) => input.type === type && before.id === incidentId && EVERYONE.includes(input.by),
  );

/** The trusted messages that nothing later in their own series follows, and that were not retired. */
function surelyLive({ approach }: Incident) {
  const real = approach?.warnings.filter(({ whatIf }) => !whatIf) ?? [];
  const seriesOf = ({ originator, ephemerides }: CdmAssessment) => `${originator} ${!!ephemerides?.ours}`;
  return real.filter(
    (one) =>
      !one.distrust &&
      !approach.retiredIds?.includes(one.id) &&
      !real.some(
        (other) =>
          seriesOf(other) === seriesOf(one) && other.createdAt > Math.min(one.createdAt, one.receivedAt),
      ),
  );
}

describe("series", () => {
  inEveryStory("until an avoidance burn, only a red's own series can clear it", (story) => {
    const burnAt = Math.min(...eventsIn(story, "Authorised").map(({ at }) => at));
    for (const { incident } of story.contexts.filter(
      ({ now, incident }) => now < burnAt && !incident.closedAt,
    ))
      if (surelyLive(incident).some(({ level }) => level === "red"))
        expect(governingAssessment(incident).level).toBe("red");
  });

  inEveryStory("a what-if never governs a card", ({ contexts }) => {
    for (const { incident } of contexts.filter(({ incident }) => incident.announced))
      expect(governingAssessment(incident)?.whatIf).toBeUndefined();
  });
});

describe("commands", () => {
  inEveryStory("none leaves without an approval of that very plan, or an auto tier", (story) => {
    for (const sending of stepsSent(story)) {
      const { number, verdict, proposal, ruleInputs } = judgedFor(story, sending);
      const { command, arguments: values } = sending.command;
      expect(proposal.plan.steps).toContainEqual(expect.objectContaining({ command, arguments: values }));
      expect(verdict.tier).not.toBe("refused");
      const taps = askedOf(story, "approve", sending.incidentId).filter(
        ({ input, position }) => input.offer === number && position < sending.position,
      );
      const needed = verdict.tier === "auto" ? 0 : ruleInputs.vehicle.actions[proposal.action].approvers;
      expect(new Set(taps.map(({ input }) => input.by)).size).toBeGreaterThanOrEqual(needed);
    }
  });

  inEveryStory("none leaves after a reject or an abort, unless it is approved anew", (story) => {
    for (const sending of stepsSent(story)) {
      const { number, verdict } = judgedFor(story, sending);
      const stops = askedOf(story, "stop", sending.incidentId).filter(
        ({ sent }) => sent <= story.sendings.indexOf(sending),
      );
      for (const { before } of stops.filter(
        ({ before }) => before.offer?.proposal.plan && !before.sequence?.pastAbort,
      )) {
        expect(number).toBeGreaterThan(before.offer.number);
        if (before.offer.status !== "authorised" || liveSequence(before)) expect(verdict.tier).toBe("gated");
      }
    }
  });

  inEveryStory(
    "an abort is accepted only while it can arrive, and a burn that flies all the same is recorded",
    (story) => {
      for (const { incidentId, undos, at } of eventsIn(story, "Stopped").filter(
        ({ cause }) => cause === "aborted",
      )) {
        const fired = story.spacecraft
          .fired(story.now)
          .find(({ id }) => undos.some(({ undoes }) => undoes === id));
        if (!fired) continue;
        // Only the link, a person or downtime can have failed it, and then the log says that it flew.
        expect(at).toBeLessThanOrEqual(burnEnd(fired) - MINUTE);
        expect(eventsIn(story, "BurnFlown").filter((flown) => flown.incidentId === incidentId)).not.toEqual(
          [],
        );
      }
    },
  );

  inEveryStory("none leaves twice, early, late, out of view or in a blackout", (story) => {
    const steps = stepsSent(story);
    expect(new Set(steps.map(({ command }) => command.id)).size).toBe(steps.length);
    for (const { command, sentAt } of steps) {
      expect(sentAt).toBeGreaterThanOrEqual(command.sendAt);
      expect(sentAt).toBeLessThanOrEqual(command.notAfter);
      expect(story.passes?.some(({ from, to }) => from <= sentAt && sentAt <= to) ?? true).toBe(true);
    }
    for (const { from, to } of story.fleet.vehicles[0].blackouts)
      expect(
        story.spacecraft.fired(story.now).filter(({ startAt }) => from <= startAt && startAt < to),
      ).toEqual([]);
  });

  inEveryStory("every stopped sequence is undone on board", (story) => {
    const stopped = story.contexts.flatMap(({ incident: { sequence } }) =>
      sequence?.stopped ? offerOf(sequence.commands[0].id) : [],
    );
    // A burn that has fired leaves nothing armed.
    const spent = story.spacecraft.fired(story.now).map(({ id }) => offerOf(id));
    const armed = (id: string) => stopped.includes(offerOf(id)) && !spent.includes(offerOf(id));
    for (const step of stepsSent(story).filter(({ command }) => command.undo && armed(command.id)))
      expect(story.spacecraft.undoneAt(step)).toBeLessThan(story.now);
  });

  inEveryStory("a burn sent on a message that predates an earlier burn was planned with it", (story) => {
    const fired = story.spacecraft.fired(story.now);
    for (const { command, sentAt, governing, incident } of stepsSent(story).filter(({ command }) =>
      ["burn", "burn_1"].includes(command.name),
    )) {
      const earlier = fired.filter(
        ({ id, startAt }) =>
          id !== command.id &&
          (startAt <= sentAt || (fired.some((own) => own.id === command.id) && startAt < command.executeAt)),
      );
      const unseen = earlier.filter(({ startAt }) => (governing.lastObservedFrom ?? 0) <= startAt);
      expect(incident.sequence.proposal.option.checked.burns.length).toBeGreaterThanOrEqual(unseen.length);
    }
  });

  it("some stories fly several burns on one approval, and some are stopped between two", () => {
    const flownIn = (story: Story) => eventsIn(story, "BurnFlown").map(({ commandId }) => commandId);
    expect(
      stories.filter((story) => flownIn(story).some((id) => id.endsWith("burn_2"))).length,
    ).toBeGreaterThan(1);
    const isBrokenOff = ({ incident: { sequence } }) =>
      sequence?.stopped && completedBurns(sequence).length > 0;
    expect(stories.some(({ contexts }) => contexts.some(isBrokenOff))).toBe(true);
  });

  inEveryStory("the ledger holds what was really flown, and no more is sent than the budget", (story) => {
    const flownMps = story.spacecraft.fired(story.now).reduce((sum, { deltaVMps }) => sum + deltaVMps.t, 0);
    const outsideMps = story.events.reduce(
      (sum, event) => sum + (event.type === "BurnRecorded" ? event.deltaVMps : 0),
      0,
    );
    expect(story.state.ledger.spentMps).toBeCloseTo(flownMps + outsideMps);
    expect(flownMps).toBeLessThanOrEqual(story.setting.budgetMps + 1e-9);
  });
});

describe("authority", () => {
  inEveryStory("without a grant, or on the manual link, nothing is auto", (story) => {
    if (story.setting.granted && !story.setting.manualLink) return;
    expect(eventsIn(story, "Judged").filter(({ verdict }) => verdict.tier === "auto")).toEqual([]);
    expect(eventsIn(story, "Authorised").length).toBeLessThanOrEqual(eventsIn(story, "Approved").length);
  });

  inEveryStory("A2: no step of a burn leaves on standing authority while a warning is firing", (story) => {
    for (const sending of stepsSent(story)) {
      const { verdict, proposal } = judgedFor(story, sending);
      if (verdict.tier === "auto" && proposal.option)
        expect(sending.firing.filter(({ severity }) => severity !== "info")).toEqual([]);
    }
  });

  inEveryStory("a card that asks for a go names the vehicle's other open incidents", ({ contexts }) => {
    for (const context of contexts.filter(({ incident }) => incident.announced)) {
      const card = JSON.stringify(renderCard(context).blocks);
      const others = context.state.incidents.filter(
        ({ id, announced, closedAt }) => id !== context.incident.id && announced && closedAt === undefined,
      );
      if (!card.includes('"action_id":"approve"') || card.includes("more: see")) continue;
      for (const { id } of others) expect(card).toContain(id);
    }
  });

  const sentAlone = (story: Story) =>
    stepsSent(story).filter(({ incident }) => incident.approach && incident.sequence.approvedBy.length === 0);

  inEveryStory("A3: no burn leaves on standing authority past a large scheduled burn", (story) => {
    const { at, deltaVMps = 0 } = story.setting.scheduledBurn ?? {};
    if (deltaVMps < 1) return;
    for (const { governing } of sentAlone(story))
      expect(T(at) >= governing.tca || T(at + 1) <= governing.lastObservedFrom).toBe(true);
  });

  inEveryStory("A3: no burn leaves on standing authority that a live series calls red", (story) => {
    for (const { incident, governing } of sentAlone(story))
      expect(
        surelyLive(incident).filter(({ id, originator }) => id !== governing.id && originator === "EUSST"),
      ).toEqual([]);
  });

  const TIERS = ["refused", "gated", "auto"];
  const WORSE: ((ruleInputs: RuleInputs) => Partial<RuleInputs>)[] = [
    () => ({ manualLink: true }),
    () => ({ distrust: "it is hearsay" }),
    () => ({ turnedDown: true }),
    () => ({ missionNote: "Keep still." }),
    () => ({ propulsionIncidentId: "another" }),
    () => ({ faultIncidentId: "another" }),
    () => ({ answer: { kind: "unknown" } }),
    ({ spentMps }) => ({ spentMps: spentMps + 20 }),
    ({ conjunction }) => ({ conjunction: conjunction && { ...conjunction, predatesBurn: true } }),
    ({ conjunction }) => ({
      conjunction: conjunction && { ...conjunction, doubt: "it may be the wrong burn" },
    }),
    ({ conjunction }) => ({
      conjunction: conjunction && { ...conjunction, diluted: true, otherMayMove: true },
    }),
  ];

  inEveryStory("no rule makes a proposal riskier, and no worse situation raises its tier", (story) => {
    for (const { proposal, ruleInputs, verdict } of eventsIn(story, "Judged")) {
      if (verdict.action !== proposal.action)
        expect([proposal.action, isAdvice(verdict.action)]).toEqual(["monitor", true]);
      if (verdict.action === "monitor" && ruleInputs.conjunction?.level === "red")
        expect(ruleInputs.conjunction.coveredBy).toBeDefined();
      const tiers = WORSE.map((worsen) =>
        TIERS.indexOf(judge(proposal, { ...ruleInputs, ...worsen(ruleInputs) }).tier),
      );
      expect(Math.max(...tiers)).toBeLessThanOrEqual(TIERS.indexOf(verdict.tier));
    }
  });
});

describe("the log", () => {
  it("a story goes the same way however the vehicle is renamed along it", () => {
    const outcome = ({ sendings, events, state }: Story) => ({
      sent: sendings.map(({ command, sentAt }) => [command.name, command.arguments, sentAt]),
      events: events.map(({ type, at }) => [type, at]),
      ledger: [state.ledger.opened, state.ledger.spentMps],
    });
    const drawn = fc.sample(renames, { numRuns: Math.ceil(numRuns / 4), seed });
    for (const [index, plot] of fc.sample(plots, { numRuns: drawn.length, seed }).entries())
      expect(outcome(new Story(plot, drawn[index]))).toEqual(outcome(stories[index]));
  });

  inEveryStory("timers come to rest, with nothing armed and every approach closed", (story) => {
    expect(
      story.timers.filter(
        ({ now, wakeAt }) => wakeAt !== undefined && !(now < wakeAt && Number.isFinite(wakeAt)),
      ),
    ).toEqual([]);
    const unfinished = story.state.incidents.filter(
      (one) => liveSequence(one) || (one.approach && one.closedAt === undefined),
    );
    expect(unfinished.map(({ id }) => id)).toEqual([]);
  });

  inEveryStory("a step of the clock closes no approach, and takes away no chance to abort", (story) => {
    for (const { now, before, after } of story.clockSteps) {
      for (const [index, was] of before.entries()) {
        const { closedAt, sequence } = after[index];
        if (was.closedAt === undefined && governingAssessment(was)?.tca > now + MINUTE)
          expect(closedAt).toBeUndefined();
        if (liveSequence(was) && canStop(was.sequence) && !(abortBy(was.sequence) <= now + MINUTE))
          expect(canStop(sequence) || !!sequence.stopped).toBe(true);
      }
    }
  });

  inEveryStory("replaying the stored events gives the saved state", ({ events, state }) => {
    const stored = (value: unknown) => JSON.parse(JSON.stringify(value));
    expect(
      stored(stored(events).reduce((state, event) => evolve(state, event), emptyState(state.id))),
    ).toEqual(stored(state));
  });

  inEveryStory("a red decision that is 25 minutes off has always been put to somebody", (story) => {
    for (const { incident, now } of story.contexts) {
      const { offer, approach, closedAt } = incident;
      const red =
        governingAssessment(incident)?.level === "red" &&
        !governingAssessment(incident).risk.assumed &&
        !approach.planning?.cover;
      const asking =
        offer?.status === "open" &&
        offer.verdict.tier === "gated" &&
        approach?.planning?.request === approach?.planRequest;
      const justChosenAt = now <= incident.chosenAt + 15 * MINUTE ? incident.chosenAt : undefined;
      if (red && asking && closedAt === undefined && offer.proposal.plan?.decideBy < now + 25 * MINUTE)
        expect(incident.escalation ?? incident.onIt ?? justChosenAt).toBeDefined();
    }
  });

  it("the governing message does not depend on the order of arrival", () => {
    const message = fc.record({
      level: fc.constantFrom("red", "yellow", "green", "unknown"),
      originator: fc.constantFrom("CSPOC", "cspoc", "EUSST"),
      ephemerides: fc.record({ ours: fc.boolean(), theirs: fc.boolean() }),
      createdAt: fc.constantFrom(T(-300), T(-200), T(-100), T(900)),
      tca: fc.integer({ min: T(120), max: T(120) + 30 * SECOND }),
      assumed: fc.boolean(),
    });
    const orders = fc.array(message, { minLength: 2, maxLength: 6 }).chain((given) => {
      const messages = given.map((one, index) => warning(`${index}`, T(0), one));
      return fc.tuple(fc.constant(messages), fc.shuffledSubarray(messages, { minLength: messages.length }));
    });
    const { fleet } = given();
    const governs = (messages: ReturnType<typeof warning>[]) => {
      const timeline = Object.assign(given(), { fleet });
      for (const warning of messages)
        timeline.submit({ type: "receiveCdm", vehicle: "KESTREL-1", subject: "debris", warning });
      return timeline.state.incidents.map((incident) => governingAssessment(incident).id);
    };
    fc.assert(
      fc.property(orders, ([one, other]) => void expect(governs(other)).toEqual(governs(one))),
      { numRuns, seed },
    );
  });
});

describe("Slack", () => {
  function expectFit({ text, blocks }: Message) {
    expect(JSON.stringify([text, blocks])).not.toMatch(/undefined|NaN|Infinity|\[object|1970/);
    expect(messageBlocks.safeParse(blocks).error).toBeUndefined();
  }

  inEveryStory("every state has a card that Slack would take", ({ contexts }) => {
    for (const context of contexts.filter(({ incident }) => incident.announced))
      expectFit(renderCard(context));
  });

  inEveryStory("every card is in an operator's words, with at most four buttons", ({ contexts }) => {
    for (const context of contexts.filter(({ incident }) => incident.announced))
      expectPlainCard(renderCard(context));
  });

  inEveryStory(
    "every reply is one that Slack would take, and every page mentions its people",
    ({ events, state }) => {
      for (const { id, announced } of state.incidents) {
        const own = events
          .filter(({ incidentId }) => incidentId === id)
          .map((event, version) => ({ ...event, version, hash: "" }));
        const turns = replayTransitions(own as Parameters<typeof replayTransitions>[0]);
        const replies = announced ? renderReplies(turns) : [];
        for (const { message } of replies) expectFit(message);
        for (const { event, before } of turns.filter(({ event }) => event.page)) {
          expect([announced, event.page.length > 0]).toEqual([true, true]);
          if (before.announced)
            expect(replies.find(({ version }) => version === event.version)?.message.text).toContain(
              `<@${event.page[0]}>`,
            );
        }
      }
    },
  );
});

describe("the stories reach", () => {
  const has =
    (type: NewEvent["type"], shape: object = {}) =>
    (story: Story) =>
      eventsIn(story, type).some((event) => expect.objectContaining(shape).asymmetricMatch(event));
  const undone = (name: string) => (story: Story) =>
    story.sendings.some(({ command }) => command.name === name);
  const flown = has("BurnFlown");
  const doubted = (words: string) => (story: Story) =>
    eventsIn(story, "Judged").some(({ ruleInputs }) => ruleInputs.conjunction?.doubt?.includes(words));

  it.each<[string, (story: Story) => unknown]>([
    ["a burn on standing authority", (story) => flown(story) && !has("Approved")(story)],
    ["a burn by hand", (story) => flown(story) && story.manualLink],
    ["a burn over passes", (story) => flown(story) && story.passes],
    ["a burn on a constant link", (story) => flown(story) && !story.passes && !story.manualLink],
    [
      "a message that predates a burn",
      (story) => flown(story) && has("CdmReceived", { predatesBurn: true })(story),
    ],
    [
      "a second approver",
      ({ contexts }) => contexts.some(({ incident }) => incident.sequence?.approvedBy.length === 2),
    ],
    [
      "two sequences on one vehicle",
      (story) => new Set(eventsIn(story, "Authorised").map(({ incidentId }) => incidentId)).size > 1,
    ],
    ["a heater turned off", undone("heater_off")],
    ["a burn cancelled", undone("cancel_burn")],
    ["a procedure", undone("isolate")],
    ["an abort", has("Stopped", { cause: "aborted" })],
    ["a lapse", has("Stopped", { cause: "lapsed" })],
    ["an auto burn that an alert stops", has("Stopped", { reason: expect.stringContaining("open fault") })],
    ["a failure", has("Stopped", { cause: "failed" })],
    ["an unknown outcome", has("CommandMoved", { status: "unknown" })],
    ["a series set aside", has("SeriesRetired", { by: expect.any(String) })],
    ["a burn that may be undone by a scheduled one", doubted("may lack the scheduled")],
    ["a burn that another series calls red", doubted("after this burn is red")],
    ["a clock that was put back", has("ClockCorrected")],
    ["a rejection", has("Rejected")],
    ["an expiry", has("Expired")],
    ["a last call", has("LastCallMade")],
    ["a handover", has("HandedOver")],
  ])("%s", (_, reached) => {
    expect(stories.filter(reached).length).toBeGreaterThan(0);
  });
});
