import { basename, extname } from "node:path";
import type { z } from "zod";
import { ACTIONS } from "../../policy/fleet/actions.ts";
import { channelsOf, declaredSource, usesLinkTelemetry } from "../../policy/fleet/channels.ts";
import type { Vehicle } from "../../policy/fleet/vehicle.ts";
import {
  findRunbookForAlert,
  listFields,
  plainSpelling,
  type Runbook,
  runbookSchema,
} from "../../policy/runbooks/runbook.ts";
import { readFolder, refuseAny } from "./folder.ts";
import { readYaml } from "./yaml-file.ts";

const MAX_RUNBOOKS = 500;

type Contents = Omit<Runbook, "name">;

const isCalled = ({ name, classes = [] }: Vehicle, given: string): boolean =>
  [name, ...classes].some((one) => one.toLowerCase() === given.toLowerCase());

const channelNames = (vehicle: Vehicle): string[] => channelsOf(vehicle).map(({ name }) => name);

/** Yamcs and COSMOS can give only the channels that have a name there. */
function lacksSource(vehicle: Vehicle, field: string): boolean {
  const { link } = vehicle;
  if (!usesLinkTelemetry(vehicle) || declaredSource(vehicle, field) !== undefined) return false;
  return link.kind === "cosmos" || (link.kind === "yamcs" && !Object.hasOwn(link.telemetry, field));
}

function selectVehicles(runbook: Contents, vehicles: Vehicle[]): Vehicle[] {
  const fields = listFields(runbook);
  return vehicles.filter((vehicle) => {
    if (runbook.vehicles) return runbook.vehicles.some((given) => isCalled(vehicle, given));
    const channels = channelNames(vehicle);
    return fields.every(({ field }) => channels.includes(field));
  });
}

/** Refuses a runbook that names what the fleet lacks, or takes an alert that another runbook has. */
function checkAgainstFleet(runbook: Contents, vehicles: Vehicle[], context: z.RefinementCtx): void {
  const complain = (path: PropertyKey[], message: string) =>
    context.addIssue({ code: "custom", path, message });
  for (const [index, given] of (runbook.vehicles ?? []).entries()) {
    if (vehicles.some((vehicle) => isCalled(vehicle, given))) continue;
    const known = new Set([
      ...vehicles.flatMap(({ classes = [] }) => classes),
      ...vehicles.map(({ name }) => name),
    ]);
    complain(
      ["vehicles", index],
      `no vehicle has the name or class ${given}. There are: ${[...known].join(", ")}`,
    );
  }

  const selected = selectVehicles(runbook, vehicles);
  const fields = listFields(runbook);
  const lacking = (vehicle: Vehicle) => {
    const channels = channelNames(vehicle);
    return fields.filter(({ field }) => !channels.includes(field));
  };
  // A runbook that fits no vehicle is explained by the one that comes nearest.
  const nearest = () => vehicles.toSorted((a, b) => lacking(a).length - lacking(b).length)[0];
  const misfit =
    runbook.vehicles || selected.length > 0 ? selected.find((one) => lacking(one).length > 0) : nearest();
  if (misfit)
    for (const { field, path } of lacking(misfit))
      complain(
        path,
        `${misfit.name} has no channel ${field}. Add it under channels, or use one of: ${channelNames(misfit).join(", ") || "(it has none)"}`,
      );

  for (const { field, path } of misfit ? [] : fields) {
    const unmapped = selected.find((vehicle) => lacksSource(vehicle, field));
    if (unmapped)
      complain(
        path,
        `${unmapped.name}'s channel ${field} needs a source, which is its name in the ground system`,
      );
  }

  for (const [index, alert] of (runbook.when.alerts ?? []).entries()) {
    const [other] = selected.flatMap((vehicle) => findRunbookForAlert(vehicle, alert) ?? []);
    if (other)
      complain(
        ["when", "alerts", index],
        `${alert} already opens the runbook ${other.name} on the same vehicle`,
      );
  }
}

/** Gives each vehicle the runbooks in a folder that are for it, and returns the paths that were read. */
export async function attachRunbooks(dir: string | undefined, vehicles: Vehicle[]): Promise<string[]> {
  const folder = await readFolder(dir);
  refuseAny(
    folder,
    (name) => !/\.\w+$/.test(name),
    "a runbook is a file in runbooks/ itself, and its name ends in .yaml",
  );
  const paths = [...folder].flatMap(([name, path]) => (name.endsWith(".yaml") ? path : []));
  if (paths.length > MAX_RUNBOOKS) throw new Error(`${dir}: more than the limit of ${MAX_RUNBOOKS} runbooks`);

  const taken = new Map(ACTIONS.map((action) => [plainSpelling(action), `the built-in action ${action}`]));
  const schema = runbookSchema.superRefine((runbook, context) =>
    checkAgainstFleet(runbook, vehicles, context),
  );
  for (const path of paths) {
    const name = basename(path, extname(path)).normalize();
    if (!/^[\p{L}\p{N}][\p{L}\p{N} ._-]{0,59}$/u.test(name))
      throw new Error(
        `${path}: a runbook's name is up to 60 letters, digits, spaces or . _ -. Rename the file`,
      );
    const twin = taken.get(plainSpelling(name));
    if (twin) throw new Error(`${path}: its name could be taken for ${twin}. Rename the file`);
    taken.set(plainSpelling(name), path);
    const runbook = { ...(await readYaml(path, schema)), name };
    for (const vehicle of selectVehicles(runbook, vehicles))
      vehicle.runbooks = [...(vehicle.runbooks ?? []), runbook];
  }
  return paths;
}
