import type { Home, Modal, SlackMessage } from "../slack/model.ts";
import type { SandboxStatus } from "./controls.ts";

/** Everything that one person sees. The page is sent a whole new one after each change. */
export interface Snapshot {
  workspaceId: string;
  viewerId: string;
  botUserId: string;
  status: SandboxStatus;
  messages: SlackMessage[];
  modal?: Modal;
  hasHomeTab: boolean;
  home?: Home;
}
