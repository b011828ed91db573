import { MINUTE } from "../physics/time.ts";
import { runDetectors, telemetryNeeded } from "../policy/anomaly/detectors/run-detectors.ts";
import { planRemedy } from "../policy/anomaly/remedy-plan.ts";
import type { Remedy } from "../policy/authority/proposal.ts";
import type { Vehicle } from "../policy/fleet/vehicle.ts";
import type { Command } from "../policy/procedure/sequence.ts";
import { simulatedLink } from "../src/links/simulated.ts";
import type { Scenario } from "../src/sandbox/scenario.ts";
import type { Uplinked } from "../src/sandbox/vehicle/on-board.ts";
import type { Departures } from "../src/sandbox/vehicle/truth.ts";

/** A scenario's first vehicle behind the simulated link, without the bot. Times are minutes from the start. */
export function simulated(
  scenario: Scenario,
  truth: Partial<Departures> = {},
  changes: Partial<Vehicle> = {},
) {
  const vehicle = { ...scenario.fleet.vehicles[0], ...changes } as Vehicle;
  const at = (minute: number) => scenario.startsAt + minute * MINUTE;
  const uplinked: Uplinked[] = [];
  const linkAt = (minute: number) =>
    simulatedLink({
      fleet: { ...scenario.fleet, vehicles: [vehicle] },
      startsAt: scenario.startsAt,
      departures: { ...scenario.departures, ...truth },
      now: () => at(minute),
      uplinked: () => uplinked,
      uplink: (command) => void uplinked.push(command),
    });

  const send = (minute: number, command: Partial<Command>) =>
    linkAt(minute).send(vehicle.name, {
      id: `command-${uplinked.length}`,
      evidence: { kind: "reading" },
      ...command,
    } as Command);

  async function telemetry(minute: number) {
    const link = linkAt(minute);
    const fields = telemetryNeeded(vehicle, at(minute)).map(
      async ({ field, span }) => [field, await link.history(vehicle.name, field, span)] as const,
    );
    return Object.fromEntries(await Promise.all(fields));
  }

  return {
    vehicle,
    at,
    send,
    telemetry,
    latest: (minute: number) => linkAt(minute).latest(vehicle.name),
    look: async (minute = 0, context = {}) =>
      runDetectors(vehicle, await telemetry(minute), at(minute), { spentMps: 0, ...context }),
    async carryOut(minute: number, remedy: Remedy | undefined) {
      const steps = remedy && planRemedy(vehicle, remedy, at(minute))?.steps;
      if (!steps) throw new Error("There is no plan to carry out");
      for (const [index, step] of steps.entries())
        await send(minute + index, { ...step, action: remedy.action });
    },
  };
}
