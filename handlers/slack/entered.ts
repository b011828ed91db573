import type { ViewOutput } from "@slack/bolt";

/** What somebody typed in a message or a command, without Slack's escapes. */
export const unescapeSlackText = (text: string): string =>
  text.replaceAll("&lt;", "<").replaceAll("&gt;", ">").replaceAll("&amp;", "&").trim();

/** What was typed or chosen in one field of a form. */
export function readFormField({ state }: ViewOutput, id: string): string {
  const input = state.values[id]?.[id];
  return (input?.selected_option?.value ?? input?.value ?? "").trim();
}
