import { expect, test } from "vitest";
import { listBurnsLacked } from "../../../policy/provider-screening/other-burns.ts";
import { option, T } from "../incident/givens.ts";
import { given } from "../incident/timeline.ts";

const BURN = option("planned", T(400));
const approved = () =>
  given()
    .warn({ tca: T(600) })
    .plan([BURN])
    .until(10)
    .approved();
const lacked = ({ state }, createdAt, id = "another") =>
  listBurnsLacked({ state, incident: { id } }, createdAt).map((burns) => burns.map(({ startAt }) => startAt));

test("an ephemeris lacks an avoidance burn that was approved after it, and may lack one approved before", () => {
  expect(lacked(approved(), T(5))).toEqual([[T(400)]]);
  expect(lacked(approved(), T(15))).toEqual([[], [T(400)]]);
});

test("an incident's own burn, and one that was stopped, are not added", () => {
  const log = approved();
  expect(lacked(log, T(5), log.incident.id)).toEqual([[]]);
  log.stop();
  expect(lacked(log, T(5))).toEqual([[]]);
});
