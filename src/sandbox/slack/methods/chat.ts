import { z } from "zod";
import { readContent } from "../content.ts";
import type { Metadata } from "../model.ts";
import { describeIssues, SlackError } from "../refusal.ts";
import type { Events } from "../socket/events.ts";
import { wireMessage } from "../wire.ts";
import type { Workspace } from "../workspace.ts";
import { type ApiCall, flag, json, method } from "./method.ts";

const MAX_POST_CHARS = 40_000;
const MAX_UPDATE_CHARS = 4000;

const draft = z.object({ channel: z.string(), text: z.string().optional(), blocks: json.optional() });
const post = draft.extend({
  thread_ts: z.string().optional(),
  reply_broadcast: flag,
  metadata: json.optional(),
});
const update = draft.extend({ ts: z.string(), metadata: json.optional() });
const ephemeral = draft.extend({ user: z.string(), thread_ts: z.string().optional() });

const metadataSchema = z.strictObject({
  event_type: z.string().regex(/^[\w-]{1,255}$/),
  event_payload: z.record(z.string(), z.unknown()),
});

/** Slack posts a message with bad metadata anyway, without the metadata. */
function readMetadata(value: unknown, call: ApiCall): Metadata | undefined {
  if (value === undefined) return undefined;
  const result = metadataSchema.safeParse(value);
  if (!result.success) call.warn("invalid_metadata_schema", describeIssues(result.error, "metadata"));
  return result.data;
}

/** Posting, editing and linking. */
export const chatMethods = (workspace: Workspace, events: Events) => ({
  "chat.postMessage": method(post, (args, call) => {
    workspace.requireMembership(args.channel);
    const { text, blocks } = readContent(args);
    // Slack answers ok to a reply whose thread does not exist, and nobody sees it (slackapi/python-slack-sdk 840).
    if (args.thread_ts && !workspace.publicMessages().some(({ ts }) => ts === args.thread_ts)) {
      call.warn("thread_not_found", []);
      return { channel: args.channel, ts: workspace.nextTs() };
    }
    if (text.length > MAX_POST_CHARS) call.warn("message_truncated", []);
    const message = workspace.post({
      text: text.slice(0, MAX_POST_CHARS),
      blocks,
      threadTs: args.thread_ts,
      broadcast: args.thread_ts && args.reply_broadcast ? true : undefined,
      metadata: readMetadata(args.metadata, call),
    });
    void events.posted(message);
    return { channel: args.channel, ts: message.ts, message: wireMessage(message, workspace) };
  }),

  "chat.update": method(update, (args, call) => {
    workspace.requireMembership(args.channel);
    const old = workspace.requireMessage(args.ts);
    if (old.tombstone) throw new SlackError("message_not_found");
    if (old.user) throw new SlackError("cant_update_message");
    const content = readContent(args);
    if (content.text.length > MAX_UPDATE_CHARS) throw new SlackError("msg_too_long");
    const message = { ...old, ...content, metadata: readMetadata(args.metadata, call) ?? old.metadata };
    workspace.replace(message);
    void events.edited(old, message);
    return {
      channel: args.channel,
      ts: message.ts,
      text: message.text,
      message: wireMessage(message, workspace),
    };
  }),

  "chat.postEphemeral": method(ephemeral, (args) => {
    workspace.requireMembership(args.channel);
    if (!workspace.person(args.user)) throw new SlackError("user_not_in_channel");
    const message = workspace.post({ ...readContent(args), threadTs: args.thread_ts, onlyFor: args.user });
    return { message_ts: message.ts };
  }),

  "chat.getPermalink": method(z.object({ channel: z.string(), message_ts: z.string() }), (args) => {
    workspace.requireChannel(args.channel);
    const { ts, threadTs } = workspace.requireMessage(args.message_ts);
    const path = `/archives/${args.channel}/p${ts.replace(".", "")}`;
    const query = threadTs ? `?thread_ts=${threadTs}&cid=${args.channel}` : "";
    return { channel: args.channel, permalink: workspace.origin + path + query };
  }),
});
