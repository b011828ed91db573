import { type Instant, MINUTE, SECOND, type Span } from "../../physics/time.ts";
import { BURN } from "../../policy/fleet/actions.ts";
import { type Fleet, vehicleNamed } from "../../policy/fleet/fleet.ts";
import { hasPasses } from "../../policy/fleet/schedule.ts";
import type { Command } from "../../policy/procedure/sequence.ts";
import { burnOf } from "../../policy/procedure/steps.ts";
import type { Uplinked } from "../sandbox/vehicle/on-board.ts";
import { history, telemetry } from "../sandbox/vehicle/simulator.ts";
import { type Departures, during, type Truth, truthOf } from "../sandbox/vehicle/truth.ts";
import type { GroundLink } from "./real-link.ts";

interface Simulation {
  fleet: Fleet;
  startsAt: Instant;
  departures: Departures;
  now(): Instant;
  uplinked(): Uplinked[];
  /** Adds to `uplinked`, durably. */
  uplink(command: Uplinked): void;
}

/** The simulator cannot know a team's commands, so a procedure's step does what its evidence says it does. */
function effectOf({ action, evidence, takesS }: Command): Uplinked["sets"] {
  if (action === BURN || evidence.kind !== "reading") return undefined;
  const { field, atLeast, atMost } = evidence;
  const zeroSatisfies = (atLeast ?? 0) <= 0 && 0 <= (atMost ?? 0);
  const outside = atMost === undefined ? (atLeast ?? 0) - 1 : atMost + 1;
  return {
    field,
    value: atLeast ?? atMost ?? 0,
    after: takesS * SECOND,
    before: zeroSatisfies ? outside : 0,
  };
}

/** A ground link to simulated copies of the fleet's vehicles. */
export function simulatedLink({
  fleet,
  startsAt,
  departures,
  now,
  uplinked,
  uplink,
}: Simulation): GroundLink {
  function truthFor(name: string): Truth {
    const vehicle = vehicleNamed(fleet, name);
    if (!vehicle) throw new Error(`No simulated vehicle is named ${name}`);
    return truthOf(vehicle, startsAt, departures);
  }
  const sentTo = (name: string): Uplinked[] => uplinked().filter(({ vehicle }) => vehicle === name);

  /** The simulator has no orbit, so it knows only booked contacts and the passes that came with its commands. */
  function inView({ vehicle }: Truth): boolean {
    const seen = (passes?: Span[]) => !passes || passes.some(({ from, to }) => from <= now() && now() <= to);
    return (
      !hasPasses(vehicle) ||
      // Only a runbook's check reads before any command, and it does so in a pass.
      (!vehicle.contacts && sentTo(vehicle.name).length === 0) ||
      seen(vehicle.contacts ?? []) ||
      sentTo(vehicle.name).some(({ passes }) => seen(passes))
    );
  }

  return {
    async send(vehicle, command) {
      const truth = truthFor(vehicle);
      const sentAt = now();
      if (during(truth, truth.missedPasses, sentAt)) return { status: "not_sent", reason: "no contact" };
      const { id, action, name: step, executeAt, passes, undoes } = command;
      const arrivesAt = sentAt + truth.vehicle.uplinkMin * MINUTE;
      const effects = { burn: burnOf(command), sets: effectOf(command), undoes };
      const ignored = truth.failing.includes(command.command) || truth.failing.includes(step);
      uplink({
        id,
        vehicle,
        action,
        step,
        sentAt,
        arrivesAt,
        executeAt,
        passes,
        ...effects,
        ...(ignored && { ignored }),
      });
      return { status: "sent" };
    },
    async lookUp(_, command) {
      if (uplinked().some(({ id }) => id === command.id)) return { status: "sent" };
      return { status: command.status === "waiting" ? "unknown" : "not_sent" };
    },
    async latest(name) {
      const truth = truthFor(name);
      const silent = during(truth, [...truth.missedPasses, ...truth.dropouts], now());
      return silent || !inView(truth) ? undefined : telemetry(truth, sentTo(name), now());
    },
    history: async (name, field, { from, to }) =>
      from > now() ? [] : history(truthFor(name), sentTo(name), field, { from, to: Math.min(to, now()) }),
  };
}
