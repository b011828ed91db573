import { z } from "zod";
import type { Button, MessageBlock, ModalBlock } from "../blocks.ts";
import { readContent } from "../content.ts";
import { fillIn } from "../form.ts";
import { APP_ID, CHANNEL_NAME, newId, SLASH_COMMAND, TEAM } from "../identity.ts";
import type { Modals } from "../modals.ts";
import type { EventAck, Home, Modal, SlackMessage, Submission } from "../model.ts";
import { parseOrRefuse, SlackError, type SlackRefusal } from "../refusal.ts";
import { wireMessage, wireView } from "../wire.ts";
import type { Workspace } from "../workspace.ts";
import type { AckPayload, SocketMode } from "./socket-mode.ts";

/** Which button to press. `value` picks among buttons that share an action id. */
export interface Press {
  userId: string;
  actionId: string;
  value?: string;
}

const submissionAck = z.discriminatedUnion("response_action", [
  z.strictObject({ response_action: z.literal("clear").optional() }),
  z.strictObject({ response_action: z.literal("errors"), errors: z.record(z.string(), z.string().min(1)) }),
  z.strictObject({ response_action: z.literal("update"), view: z.unknown() }),
]);

const commandAck = z.object({
  text: z.string().optional(),
  blocks: z.unknown().optional(),
  response_type: z.enum(["ephemeral", "in_channel"]).optional(),
});

function buttonsOf(block: MessageBlock | ModalBlock): Button[] {
  if (block.type === "actions") return block.elements;
  return block.type === "section" && block.accessory?.type === "button" ? [block.accessory] : [];
}

function findAction(place: string, blocks: (MessageBlock | ModalBlock)[], { actionId, value }: Press) {
  for (const block of blocks) {
    const button = buttonsOf(block).find(
      (each) => each.action_id === actionId && (value === undefined || each.value === value),
    );
    if (!button) continue;
    const { type, action_id, text, style } = button;
    return { type, action_id, block_id: block.block_id ?? newId(""), text, value: button.value, style };
  }
  throw new Error(`${place} has no button ${actionId}${value ? ` with value ${value}` : ""}`);
}

/** What people do in Slack, turned into the payloads that an app receives, and what its acks then do. */
export class Interactions {
  constructor(
    private readonly workspace: Workspace,
    private readonly modals: Modals,
    private readonly socket: SocketMode,
    private readonly refused: (refusal: SlackRefusal) => void,
  ) {}

  async click(message: SlackMessage, press: Press): Promise<EventAck> {
    const { onlyFor, ts, threadTs } = message;
    if (onlyFor && onlyFor !== press.userId) throw new Error(`Message ${ts} is visible only to ${onlyFor}`);
    const { channelId } = this.workspace;
    return this.#press(press.userId, findAction(`Message ${ts}`, message.blocks, press), {
      container: {
        type: "message",
        message_ts: ts,
        thread_ts: threadTs,
        channel_id: channelId,
        is_ephemeral: onlyFor !== undefined,
      },
      channel: { id: channelId, name: CHANNEL_NAME },
      // Slack keeps no copy of an ephemeral message, so it cannot send one.
      message: onlyFor ? undefined : wireMessage(message, this.workspace),
      state: { values: {} },
    });
  }

  async clickHome(home: Home, press: Press): Promise<EventAck> {
    return this.#press(press.userId, findAction("Home", home.blocks, press), {
      container: { type: "view", view_id: home.id },
      view: home,
    });
  }

  async clickModal(press: Press): Promise<EventAck> {
    const modal = this.modals.of(press.userId);
    if (!modal) throw new Error(`${press.userId} has no modal open`);
    return this.#press(press.userId, findAction("The modal", modal.blocks, press), {
      container: { type: "view", view_id: modal.id },
      view: wireView(modal),
    });
  }

  async submit(userId: string, values: Record<string, string>): Promise<Submission> {
    const modal = this.modals.of(userId);
    if (!modal?.submit) throw new Error(`${userId} has no modal to submit`);
    const { errors, state } = fillIn(modal, values);
    if (Object.keys(errors).length > 0) return { acked: false, errors };
    const payload = {
      type: "view_submission",
      ...this.#actor(userId),
      trigger_id: this.modals.issueTrigger(userId),
      view: wireView(modal, state),
      response_urls: [],
    };
    const ack = await this.socket.deliver("interactive", payload, { accepts_response_payload: true });
    return this.#follow("view_submission", ack, (response) => this.#settleModal(userId, modal, response));
  }

  async closeModal(userId: string): Promise<void> {
    const modal = this.modals.of(userId);
    if (!modal) return;
    this.modals.close(userId, modal.id);
    if (!modal.notify_on_close) return;
    const payload = { type: "view_closed", ...this.#actor(userId), view: wireView(modal), is_cleared: false };
    await this.socket.deliver("interactive", payload);
  }

  async command(userId: string, text: string): Promise<EventAck> {
    const payload = {
      command: SLASH_COMMAND,
      text,
      user_id: userId,
      user_name: this.#actor(userId).user.name,
      team_id: TEAM.id,
      team_domain: TEAM.domain,
      channel_id: this.workspace.channelId,
      channel_name: CHANNEL_NAME,
      api_app_id: APP_ID,
      is_enterprise_install: "false",
      trigger_id: this.modals.issueTrigger(userId),
    };
    const ack = await this.socket.deliver("slash_commands", payload, { accepts_response_payload: true });
    return this.#follow(SLASH_COMMAND, ack, (response) => {
      const reply = parseOrRefuse(commandAck, response);
      const onlyFor = reply.response_type === "in_channel" ? undefined : userId;
      if (reply.text || reply.blocks) this.workspace.post({ ...readContent(reply), onlyFor });
      return { acked: true };
    });
  }

  async #press(userId: string, action: object, place: object): Promise<EventAck> {
    const ack = await this.socket.deliver("interactive", {
      type: "block_actions",
      ...this.#actor(userId),
      trigger_id: this.modals.issueTrigger(userId),
      ...place,
      actions: [{ ...action, action_ts: this.workspace.nextTs() }],
    });
    return { acked: ack !== undefined };
  }

  #settleModal(userId: string, modal: Modal, ack: AckPayload): Submission {
    const response = parseOrRefuse(submissionAck, ack);
    if (response.response_action === "errors") {
      const inputIds = modal.blocks.filter(({ type }) => type === "input").map(({ block_id }) => block_id);
      const stray = Object.keys(response.errors).find((id) => !inputIds.includes(id));
      if (stray) throw new SlackError("invalid_arguments", [`[ERROR] no input block has the id ${stray}`]);
      return { acked: true, errors: response.errors };
    }
    if (response.response_action === "update") this.modals.update(modal.id, response.view);
    else this.modals.close(userId, modal.id);
    return { acked: true };
  }

  /** Acts on an ack. To the person, one that Slack cannot use looks the same as none. */
  #follow(method: string, ack: AckPayload | undefined, act: (ack: AckPayload) => Submission): Submission {
    try {
      return ack ? act(ack) : { acked: false };
    } catch (error) {
      if (!(error instanceof SlackError)) throw error;
      this.refused({ method, error: error.message, messages: error.details });
      return { acked: false };
    }
  }

  #actor(userId: string) {
    const person = this.workspace.requirePerson(userId);
    return {
      user: { id: person.id, username: person.name, name: person.name, team_id: TEAM.id },
      team: TEAM,
      api_app_id: APP_ID,
      enterprise: null,
      is_enterprise_install: false,
    };
  }
}
