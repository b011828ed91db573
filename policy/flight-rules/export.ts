import { iso } from "../../physics/time.ts";
import type { Fleet } from "../fleet/fleet.ts";
import { logIdOf, type Vehicle } from "../fleet/vehicle.ts";
import { inForce, type PublishedRule, type RuleSet } from "./rule-set.ts";

const ruleOf = ({ id, checked: { rule, field }, published, origin, approvedBy }: PublishedRule) => ({
  id,
  version: published.version,
  state: "published",
  ...rule,
  telemetry: { source: field.source, unit: field.unit },
  author: origin.by,
  approvedBy,
  publishedBy: published.by,
  publishedAt: iso(published.at),
});

const authorityOf = ({ actions, runbooks = [] }: Vehicle) =>
  [...Object.entries(actions), ...runbooks.map((runbook) => [runbook.name, runbook] as const)].map(
    ([action, grant]) => ({
      action,
      approvers: grant.approvers,
      standing: ("standing" in grant && grant.standing) || false,
      ranges: "ranges" in grant ? grant.ranges : {},
    }),
  );

/** It goes up whenever a rule is published or retired. */
const revisionOf = (books: RuleSet[]): number =>
  books
    .flatMap(({ entries }) => entries)
    .reduce((sum, { published, state }) => sum + Number(!!published) + Number(state === "retired"), 0);

/** The rules in force and the authority table. It holds no time of its own, so equal contents give equal files. */
export const rulesInForce = (fleet: Fleet, books: RuleSet[]) => ({
  format: "gonogo-flight-rules/1",
  revision: revisionOf(books),
  vehicles: fleet.vehicles.map((vehicle) => ({
    name: vehicle.name,
    catalogId: vehicle.catalogId,
    rules: books
      .filter((book) => book.vehicle === logIdOf(vehicle))
      .flatMap(inForce)
      .map(ruleOf),
    authority: authorityOf(vehicle),
  })),
});
