import { extname } from "node:path";
import { APP_ID, BOT_ID, BOT_USER_ID, TEAM } from "./identity.ts";
import type { Home, Modal, SharedFile, SlackMessage } from "./model.ts";
import type { Workspace } from "./workspace.ts";

/** Slack's `filetype` and `mimetype`, by extension. The stand-in takes any other file for plain text. */
const FILE_TYPES = new Map<string, [string, string]>([
  [".png", ["png", "image/png"]],
  [".jpg", ["jpg", "image/jpeg"]],
  [".jpeg", ["jpg", "image/jpeg"]],
  [".gif", ["gif", "image/gif"]],
  [".pdf", ["pdf", "application/pdf"]],
  [".zip", ["zip", "application/zip"]],
  [".csv", ["csv", "text/csv"]],
]);

export function wireFile(
  { id, name, title, altText, sizeBytes }: SharedFile,
  message: SlackMessage,
  workspace: Workspace,
) {
  const [filetype, mimetype] = FILE_TYPES.get(extname(name).toLowerCase()) ?? ["text", "text/plain"];
  const user = message.user ?? BOT_USER_ID;
  const created = Math.floor(Number(message.ts));
  const folder = `${workspace.origin}/slack/files/${id}`;
  const url = `${folder}/${encodeURIComponent(name)}`;
  return {
    id,
    name,
    title,
    alt_txt: altText,
    size: sizeBytes,
    filetype,
    mimetype,
    pretty_type: filetype,
    created,
    timestamp: created,
    user,
    user_team: TEAM.id,
    username: "",
    display_as_bot: false,
    url_private: url,
    permalink: url,
    permalink_public: url,
    public_url_shared: false,
    url_private_download: `${folder}/download/${encodeURIComponent(name)}`,
    mode: "hosted" as const,
    file_access: "visible",
    media_display_type: "unknown",
    is_public: !workspace.channel.isPrivate,
    is_external: false,
    external_type: "",
    editable: false,
    is_starred: false,
    has_rich_preview: false,
    channels: null,
    groups: null,
  };
}

/** Slack's types promise no `bot_id` on a shared file, so an app must know its own by `user`. */
const authorOf = ({ user, files }: SlackMessage) =>
  user || files ? { user: user ?? BOT_USER_ID } : { user: BOT_USER_ID, bot_id: BOT_ID, app_id: APP_ID };

/** A message as Slack sends it to an app. */
export function wireMessage(message: SlackMessage, workspace: Workspace, withPayload = true) {
  const { ts, threadTs, text, blocks, metadata, files, broadcast } = message;
  const replies = workspace.publicMessages().filter((other) => other.threadTs === ts);
  return {
    type: "message" as const,
    subtype: broadcast ? "thread_broadcast" : undefined,
    ...authorOf(message),
    team: TEAM.id,
    ts,
    thread_ts: threadTs,
    parent_user_id: threadTs && authorOf(workspace.threadParent(threadTs)).user,
    text,
    blocks: blocks.length > 0 ? blocks : undefined,
    metadata: metadata && (withPayload ? metadata : { event_type: metadata.event_type }),
    files: files?.map((file) => wireFile(file, message, workspace)),
    ...(message.tombstone && { subtype: "tombstone", hidden: true }),
    ...(replies.length > 0 && {
      thread_ts: ts,
      reply_count: replies.length,
      latest_reply: replies.at(-1)?.ts,
    }),
  };
}

/** A modal or a Home tab as Slack sends it to an app, with what has been entered in it. */
export const wireView = <View extends Modal | Home>(view: View, values: object = {}) => ({
  private_metadata: "",
  callback_id: "",
  ...view,
  team_id: TEAM.id,
  app_id: APP_ID,
  app_installed_team_id: TEAM.id,
  bot_id: BOT_ID,
  root_view_id: view.id,
  previous_view_id: null,
  state: { values },
});
