import { z } from "zod";
import type { SlackMessage } from "../model.ts";
import { SlackError } from "../refusal.ts";
import { wireMessage } from "../wire.ts";
import type { Workspace } from "../workspace.ts";
import { flag, method } from "./method.ts";

const query = z.object({
  channel: z.string(),
  oldest: z.coerce.number().default(0),
  latest: z.coerce.number().default(Number.MAX_VALUE),
  inclusive: flag,
  include_all_metadata: flag,
  limit: z.coerce.number().int().min(1).max(1000).default(100),
  cursor: z.string().optional(),
});
type Query = z.infer<typeof query>;

const cursorAt = ({ ts }: SlackMessage): string => btoa(`next_ts:${ts}`);

function inRange({ ts }: SlackMessage, { oldest, latest, inclusive }: Query): boolean {
  const seconds = Number(ts);
  return inclusive ? oldest <= seconds && seconds <= latest : oldest < seconds && seconds < latest;
}

/** Reading the channel and its threads, a page at a time. */
export function conversationMethods(workspace: Workspace) {
  function page(args: Query, candidates: SlackMessage[], onEveryPage: SlackMessage[] = []) {
    const matches = candidates.filter((message) => inRange(message, args));
    const start = args.cursor ? matches.findIndex((message) => cursorAt(message) === args.cursor) : 0;
    if (start < 0) throw new SlackError("invalid_cursor");
    const next = matches[start + args.limit];
    return {
      messages: [...onEveryPage, ...matches.slice(start, start + args.limit)].map((message) =>
        wireMessage(message, workspace, args.include_all_metadata),
      ),
      has_more: next !== undefined,
      response_metadata: { next_cursor: next ? cursorAt(next) : "" },
    };
  }

  return {
    "conversations.history": method(query, (args) => {
      workspace.requireMembership(args.channel);
      const inChannel = workspace
        .publicMessages()
        .filter((message) => !message.threadTs || message.broadcast);
      return page(args, inChannel.reverse());
    }),

    "conversations.replies": method(query.extend({ ts: z.string() }), (args) => {
      workspace.requireMembership(args.channel);
      const parent = workspace.threadParent(args.ts);
      const replies = workspace.publicMessages().filter(({ threadTs }) => threadTs === parent.ts);
      return page(args, replies, [parent]);
    }),
  };
}

/** Reading who is in a user group. */
export const userGroupMethods = (groups: ReadonlyMap<string, string[]>) => ({
  "usergroups.users.list": method(z.object({ usergroup: z.string() }), ({ usergroup }) => {
    const users = groups.get(usergroup);
    if (!users) throw new SlackError("no_such_subteam");
    return { users };
  }),
});
