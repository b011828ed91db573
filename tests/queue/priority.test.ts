import { expect, it } from "vitest";
import { jobsAfter } from "../../handlers/jobs/due.ts";
import { given } from "../policy/incident/timeline.ts";

it.each([
  ["a red CDM goes", {}, true],
  ["a red from element sets does not go", { assumed: true }, false],
])("the plan for %s ahead of the backlog", (_, message, urgent) => {
  const { events, state, now } = given().warn(message);
  expect(jobsAfter({ events, state }, now).find(({ kind }) => kind === "plan")).toMatchObject({ urgent });
});
