import { z } from "zod";
import { parseOrRefuse } from "../refusal.ts";

export interface ApiCall {
  /** The host and port by which the caller reached us, for the URLs that we hand back. */
  host: string;
  /** Reports a part of the call that Slack drops while it accepts the rest. */
  warn(code: string, details: string[]): void;
}

/** A Web API method: the fields of its reply, or a thrown `SlackError`. */
export type Method = (args: unknown, call: ApiCall) => object;

/** A method whose arguments are checked first. Unknown arguments are ignored, as Slack ignores them. */
export const method =
  <Args>(schema: z.ZodType<Args>, run: (args: Args, call: ApiCall) => object): Method =>
  (args, call) =>
    run(parseOrRefuse(schema, args), call);

/** A structured argument, which a form carries as JSON text. */
export const json = z.unknown().transform((value, context): unknown => {
  try {
    return typeof value === "string" ? JSON.parse(value) : value;
  } catch {
    context.addIssue("must be valid JSON");
    return z.NEVER;
  }
});

/** A boolean argument, which a form carries as text. */
export const flag = z.union([z.boolean(), z.stringbool()]).default(false);
