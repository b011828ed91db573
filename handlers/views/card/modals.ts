import type { KnownBlock, ModalView } from "@slack/types";
import { z } from "zod";
import { refusingChecks } from "../../../policy/authority/judge.ts";
import { approachOf, governingAssessment } from "../../../policy/conjunction/approach.ts";
import { formatUtc } from "../../../policy/figures.ts";
import type { IncidentContext } from "../../../policy/incident/context.ts";
import { liveSequence, openOffer } from "../../../policy/incident/incident.ts";
import { judgeInContext } from "../../../policy/incident/offers.ts";
import { form, input, MAX_NOTE, modal } from "../forms.ts";
import { KIND_NAME, manoeuvrePhrase, riskPhrase } from "../phrases.ts";
import { capitalise, footnote, paragraph, plain, richText } from "../text.ts";
import { arrangeInRows } from "./button-layout.ts";
import { type ButtonTarget, buttonTarget } from "./buttons.ts";
import { listOtherButtons } from "./card.ts";

export type FormId = "reject" | "waive_screening" | "resolve" | "options" | "flown";

/** The block and action id of a form's one field. */
export const FIELD = "answer";

const place = z.object({ channel: z.string(), target: buttonTarget });

/** Where a form was opened, and about what. */
export const readPlace = (metadata: string): z.infer<typeof place> => place.parse(JSON.parse(metadata));

const formAbout: (id: FormId, submit: string, where: z.input<typeof place>, view: ModalView) => ModalView =
  form;

const OTHER_OPTIONS = "Other options";

export const waitingModal = (): ModalView => modal(OTHER_OPTIONS, [paragraph("One moment…")]);

export function rejectModal(target: ButtonTarget, channel: string): ModalView {
  const reason = input(FIELD, "Why?", { type: "plain_text_input", max_length: MAX_NOTE });
  const note = footnote(
    `This turns down whatever is proposed in ${target.incidentId}. Your reason goes in the thread.`,
  );
  return formAbout("reject", "Reject", { channel, target }, modal("Reject", [reason, note]));
}

export function waiverModal(target: ButtonTarget, channel: string): ModalView {
  const reason = input(FIELD, "Why?", { type: "plain_text_input", max_length: MAX_NOTE });
  const note = footnote(
    "This covers only the burn on the card, which still needs a go. Your name and reason go in the record.",
  );
  return formAbout("waive_screening", "Waive", { channel, target }, modal("Waive screening", [reason, note]));
}

export function resolveModal(target: ButtonTarget, channel: string): ModalView {
  const note = input(FIELD, "What was done?", { type: "plain_text_input", max_length: MAX_NOTE });
  return formAbout("resolve", "Resolve", { channel, target }, modal("Resolve", [note]));
}

export function burnFlownModal(target: ButtonTarget, channel: string): ModalView {
  const initial_value = target.commandedMps.toFixed(4);
  const delivered = input(FIELD, "Delta-v delivered, in m/s", { type: "plain_text_input", initial_value });
  const note = footnote(
    "The commanded value is filled in. The miss distance is worked out from what you enter.",
  );
  return formAbout("flown", "Confirm", { channel, target }, modal("Burn flown", [delivered, note]));
}

export function optionsModal(context: IncidentContext, channel: string): ModalView {
  const { incident, now } = context;
  const planning = approachOf(incident)?.planning;
  const buttons = arrangeInRows(listOtherButtons(context));
  if (!planning || liveSequence(incident))
    return modal(OTHER_OPTIONS, buttons.length > 0 ? buttons : [paragraph("The card now has every option.")]);
  const options = [...planning.proposals, ...(planning.dropped ?? [])].flatMap((proposal) => {
    const { option, plan } = proposal;
    return option && plan
      ? [{ option, plan, refused: refusingChecks(judgeInContext(context, proposal).checks) }]
      : [];
  });
  const blocks = options.map(({ option, plan, refused }): KnownBlock => {
    const short = option.reachesTarget ? "" : " (misses the target)";
    const standing =
      refused.length > 0
        ? `Refused: ${refused.map(({ reason }) => reason).join("; ")}`
        : `Decide by ${formatUtc(plan.decideBy, now)}`;
    const shown = openOffer(incident)?.proposal.option?.kind === option.kind ? " (on the card)" : "";
    const lines = `${shown}: ${manoeuvrePhrase(option.burns, now)}\n${capitalise(riskPhrase(option.outcome, governingAssessment(incident)))}${short}\n${standing}`;
    return richText([{ bold: KIND_NAME[option.kind] }, lines]);
  });
  const choices = options
    .filter(({ refused }) => refused.length === 0)
    .map(({ option: { kind } }) => ({ text: plain(KIND_NAME[kind]), value: kind }));
  const own = context.vehicle?.propulsion
    ? [footnote(`To have a burn of your own verified, type /gonogo plan ${incident.id}`)]
    : [];
  if (choices.length === 0)
    return modal(OTHER_OPTIONS, [...buttons, ...blocks, paragraph("No burn can be offered now."), ...own]);

  const choice = input(FIELD, "Put on the card", { type: "radio_buttons", options: choices });
  const note = footnote("Choosing sends nothing: the card then asks for approval.");
  const where = { channel, target: { incidentId: incident.id, request: planning.request } };
  return formAbout(
    "options",
    "Choose",
    where,
    modal(OTHER_OPTIONS, [...buttons, ...blocks, choice, note, ...own]),
  );
}
