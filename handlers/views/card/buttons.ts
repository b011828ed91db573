import type { ActionsBlock, Button } from "@slack/types";
import { z } from "zod";
import { plain } from "../text.ts";

export type ButtonId =
  | "approve"
  | "reject"
  | "options"
  | "abort"
  | "replace_rest"
  | "resolve"
  | "accept"
  | "adopt"
  | "on_it"
  | "we_move"
  | "they_move"
  | "set_aside"
  | "screening_clear"
  | "waive_screening"
  | "go_on"
  | "check_fails"
  | "claim"
  | "sent"
  | "not_sent"
  | "worked"
  | "flown"
  | "failed";

/** What a button or a form is about, as it stood when it was drawn. A default matches nothing. */
export const buttonTarget = z.object({
  incidentId: z.string(),
  offer: z.int().default(0),
  request: z.int().default(0),
  commandId: z.string().default(""),
  step: z.string().default(""),
  warningId: z.string().default(""),
  commandedMps: z.number().default(0),
  /** What telemetry gave for a burn that does not fit the commanded one. */
  reportedMps: z.number().optional(),
});

export type ButtonTarget = z.infer<typeof buttonTarget>;

export const readTarget = (value: string | undefined): ButtonTarget =>
  buttonTarget.parse(JSON.parse(value ?? "null"));

export interface ButtonStyle {
  style?: "primary" | "danger";
  /** A question to ask before the tap counts. */
  confirm?: { title: string; text: string; yes: string };
}

/** A button on an incident's card or in its thread. */
export const button = (
  id: ButtonId,
  label: string,
  about: z.input<typeof buttonTarget>,
  look?: ButtonStyle,
): Button => buttonWith(id, label, about, look);

export function buttonWith(
  id: string,
  label: string,
  about: object,
  { style, confirm }: ButtonStyle = {},
): Button {
  return {
    type: "button",
    action_id: id,
    text: plain(label, 75),
    value: JSON.stringify(about),
    ...(style && { style }),
    ...(confirm && {
      confirm: {
        title: plain(confirm.title, 100),
        text: plain(confirm.text, 300),
        confirm: plain(confirm.yes, 30),
        deny: plain("Go back"),
        ...(style && { style }),
      },
    }),
  };
}

/** A row of buttons, or nothing if none of them applies. */
export function buttonRow(...buttons: (Button | false | undefined)[]): ActionsBlock[] {
  const elements = buttons.filter((one) => !!one);
  return elements.length > 0 ? [{ type: "actions", elements }] : [];
}
