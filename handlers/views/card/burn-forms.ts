import type { ModalView } from "@slack/types";
import { TYPED_BURN_EXAMPLE } from "../../../policy/planned-burn/typed-burns.ts";
import { form, input, modal } from "../forms.ts";
import { footnote, type Message, messageOf } from "../text.ts";
import { buttonRow, buttonWith } from "./buttons.ts";

/** The id of the button that opens the form, and of the form. */
export const PLAN_BURN = "plan_burn";

export const OWN_BURN = "own_burn";

const burnsInput = (id: string) =>
  input(
    id,
    "Burns, one to a line",
    { type: "plain_text_input", multiline: true, max_length: 3000 },
    `As in “${TYPED_BURN_EXAMPLE}”, in UTC. Also retrograde, normal, anti-normal, radial out and radial in. Add “for 20 min” to set its length.`,
  );

export const planBurnMessage = (vehicle: string): Message =>
  messageOf(
    [`Enter ${vehicle}'s burn in the form, or share its OPM or JSON file in this channel.`],
    ...buttonRow(buttonWith(PLAN_BURN, "Enter a planned burn…", { vehicle })),
  );

export const ownBurnMessage = (incidentId: string, vehicle: string): Message =>
  messageOf(
    [`Enter an avoidance burn for ${incidentId}. It is verified, and the thread gives the result.`],
    ...buttonRow(buttonWith(OWN_BURN, "Enter your own burn…", { incidentId, vehicle })),
  );

export function ownBurnForm(about: { incidentId: string; vehicle: string }): ModalView {
  const note = footnote(
    `This sends nothing. If it clears ${about.incidentId}, it goes on the card and asks for a go.`,
  );
  return form(OWN_BURN, "Verify it", about, modal("Your own burn", [burnsInput("burns"), note]));
}

export function planBurnForm(vehicle: string): ModalView {
  const blocks = [
    input("name", `What is it for, on ${vehicle}?`, { type: "plain_text_input", max_length: 100 }),
    burnsInput("burns"),
    footnote("This sends nothing. The burn is screened, and then gets a card that asks for a go."),
  ];
  return form(PLAN_BURN, "Screen it", { vehicle }, modal("Planned burn", blocks));
}
