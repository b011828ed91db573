import type { AsBuilt } from "../fleet/as-built.ts";
import type { NonconformanceDraft } from "../fleet/record/nonconformance.ts";
import { flewWith, NO_RECORD, type Nonconformance, neverRun, sameId } from "../fleet/record/tables.ts";
import type { Vehicle } from "../fleet/vehicle.ts";

/** A defect bears on a value if it is against its requirement or, while nobody has measured the value, on its part. */
export const bearsOn = (defect: Nonconformance, value: AsBuilt): boolean =>
  sameId(defect.requirement, value.requirement) ||
  sameId(defect.id, value.record) ||
  (value.measured === undefined && sameId(defect.part, value.part));

/** The accepted defects and the skipped tests that a value can be traced to. */
export function traceToRecords({ record = NO_RECORD }: Vehicle, value: AsBuilt) {
  const defects = record.nonconformances.filter((one) => flewWith(one) && bearsOn(one, value));
  const skipped = record.tests.filter(
    (test) => value.measured === undefined && neverRun(test) && sameId(test.part, value.part),
  );
  const ids = [...defects, ...skipped].map(({ id }) => id).concat(value.record ?? []);
  return { defects, skipped, ids: [...new Set(ids)] };
}

/** A flight nonconformance against the part that a value belongs to. `subsystem` stands in for a part with no record. */
export function draftNonconformanceFor(
  vehicle: Vehicle,
  value: AsBuilt,
  { subsystem, summary, measured }: Pick<NonconformanceDraft, "summary" | "measured"> & { subsystem: string },
): NonconformanceDraft {
  const { part = subsystem, requirement } = value;
  return {
    part,
    summary,
    related: traceToRecords(vehicle, value).ids,
    ...(requirement && { requirement, measured }),
  };
}
