import { expect, test } from "vitest";
import { findChannelsAskedFor } from "../../agent/questions/channel-names.ts";
import { readClockTime, readDurationMs } from "../../agent/questions/times.ts";
import { QUESTIONS } from "../../agent/questions/topics.ts";
import { isOrder, understandQuestions } from "../../agent/questions/understand.ts";
import { takeVehicleNames } from "../../agent/questions/vehicle-names.ts";
import { MINUTE } from "../../physics/time.ts";

const channel = (name, says, unit = "") => ({ name, says, unit, aliases: [] });
const CHANNELS = [
  channel("wheel1Rpm", "wheel 1 speed", "rpm"),
  channel("wheel2Rpm", "wheel 2 speed", "rpm"),
  channel("wheelCurrentA", "wheel current", "A"),
  channel("xenon_kg", "propellant left", "kg"),
  channel("mode", "mode"),
  channel("safeMode", "safe mode"),
  channel("burnLoaded", "burn loaded"),
];
const topicsOf = (text) => understandQuestions(text, CHANNELS).map(({ topic }) => topic);

test("each button's question is understood as itself", () => {
  for (const [topic, question] of Object.entries(QUESTIONS)) expect(topicsOf(question)).toEqual([topic]);
});

test("a message can hold several questions", () => {
  expect(topicsOf("Who approved it, and did it work? When's the deadline?")).toEqual([
    "approver",
    "outcome",
    "deadline",
  ]);
});

test.each([
  "",
  "Good morning",
  "What does the burn do to the orbit?",
  "Why is the wheel speed model wrong in the first place?",
  "What is the operator's phone number?",
  "Put it in safe mode",
  "constructor",
])("“%s” is not taken for a known question", (text) => {
  expect(topicsOf(text)).toEqual([]);
});

test("one word of a channel's name does not take a question over", () => {
  expect(["Is it safe?", "How much propellant is left?"].map(topicsOf)).toEqual([["outcome"], ["channel"]]);
});

test("an order is told from a question", () => {
  expect(["Please approve it", "abort!", "Who can approve?"].map(isOrder)).toEqual([true, true, false]);
});

test.each([
  ["speed of wheel 2", ["wheel2Rpm"], true],
  ["what is the current wheel speed", ["wheel1Rpm", "wheel2Rpm"], true],
  ["what is the wheel current?", ["wheelCurrentA"], true],
  ["how much propellant is left", ["xenon_kg"], true],
  ["what is the wheel temperature", ["wheel1Rpm", "wheel2Rpm", "wheelCurrentA"], false],
])("“%s” finds a team's own channels", (text, names, exact) => {
  const match = findChannelsAskedFor(text, CHANNELS);
  expect([match.channels.map(({ name }) => name), match.exact]).toEqual([names, exact]);
});

test("a vehicle is found however it is typed, and never inside a longer name", () => {
  const vehicles = ["EP-3", "EP-30", "EP-3-B"].map((name) => ({ name }));
  const named = (text) => takeVehicleNames(text, vehicles).named.map(({ name }) => name);
  expect(["ep3's fuel", "EP 30", "ep-3-b", "step 3"].map(named)).toEqual([
    ["EP-3"],
    ["EP-30"],
    ["EP-3-B"],
    [],
  ]);
});

test("times and lengths of time are read as people write them", () => {
  const minutes = [
    "half an hour",
    "an hour and a half",
    "1h 30 min",
    "forty five minutes",
    "two orbits",
    "1.5 h",
  ].map((words) => readDurationMs(words, 95) / MINUTE);
  expect(minutes).toEqual([30, 90, 90, 45, 190, 90]);
  const now = Date.parse("2027-01-12T22:00Z");
  expect(["till 9am", "at 23:15", "12 am", "at 27:00"].map((words) => readClockTime(words, now))).toEqual([
    Date.parse("2027-01-13T09:00Z"),
    Date.parse("2027-01-12T23:15Z"),
    Date.parse("2027-01-13T00:00Z"),
    undefined,
  ]);
});
