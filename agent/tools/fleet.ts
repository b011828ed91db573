import { z } from "zod";
import type { Fact } from "../../policy/advice/advice.ts";
import { channelsOf } from "../../policy/fleet/channels.ts";
import { eventFact, type FactualAnswer } from "../facts/fact.ts";
import {
  answerDeltaV,
  answerSafeMode,
  answerSearch,
  answerWhatIsRed,
  type FleetContext,
  readChannelFact,
} from "../facts/fleet.ts";
import { findChannelsAskedFor } from "../questions/channel-names.ts";
import { listSubjectWords } from "../questions/understand.ts";
import { findVehiclesNamed } from "../questions/vehicle-names.ts";
import { defineTool, type Tool } from "./tool.ts";

const MOST_FACTS = 20;

/** An answer as facts that a model can cite. */
export const listAnswerFacts = (
  id: string,
  question: string,
  { lead, facts }: FactualAnswer,
  details?: Pick<Fact, "fromOutside">,
): Fact[] => [eventFact(id, question, lead, details), ...facts.slice(0, MOST_FACTS)];

export function fleetTools(source: FleetContext): Tool[] {
  const { vehicles } = source.fleet;
  const vehicle = z.string().nullish().describe("A vehicle's name. Leave it out for the whole fleet");
  const select = (name?: string | null) => (name ? findVehiclesNamed(name, vehicles) : vehicles);
  const unknownVehicle = { rejected: "There is no such vehicle." };
  const lookUp = (id: string, label: string, description: string, answer: typeof answerDeltaV) =>
    defineTool(`read_${id}`, description, z.object({ vehicle }), async (given) => {
      const chosen = select(given.vehicle);
      if (chosen.length === 0) return unknownVehicle;
      return listAnswerFacts(
        given.vehicle ? `${id}_${chosen[0]?.name}` : id,
        label,
        await answer(source, chosen),
      );
    });
  return [
    lookUp("red_approaches", "Red approaches", "The red approaches of the next week.", answerWhatIsRed),
    lookUp("safe_mode", "Safe mode", "Which vehicles are in safe mode.", answerSafeMode),
    lookUp("delta_v", "Delta-v", "The delta-v that is left.", answerDeltaV),
    defineTool(
      "read_earlier_incidents",
      "Recent incidents about something, and how they ended.",
      z.object({ vehicle, about: z.string().describe("A word or two of its title") }),
      async (given) => {
        const chosen = select(given.vehicle);
        if (chosen.length === 0) return unknownVehicle;
        return listAnswerFacts(
          "earlier",
          "Has it happened before",
          await answerSearch(source, chosen, listSubjectWords(given.about)),
        );
      },
    ),
    defineTool(
      "read_latest",
      "The latest value of a telemetry channel.",
      z.object({ vehicle, channel: z.string().describe("Its name, or what it measures") }),
      async (given) => {
        const wanted = select(given.vehicle).flatMap((one) => {
          const match = findChannelsAskedFor(given.channel, channelsOf(one));
          return match?.exact ? match.channels.map((channel) => ({ one, channel })) : [];
        });
        if (wanted.length === 0) return { rejected: "No such vehicle has such a channel." };
        return Promise.all(
          wanted.slice(0, MOST_FACTS).map(({ one, channel }) => readChannelFact(source, one, channel)),
        );
      },
    ),
  ];
}
