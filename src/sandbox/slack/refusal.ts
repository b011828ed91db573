import type { z } from "zod";

/** A call that Slack would have turned down, wholly or in part. */
export interface SlackRefusal {
  method: string;
  error: string;
  messages: string[];
}

/** Bad input to the Web API. The message is Slack's error code; `details` go in `response_metadata`. */
export class SlackError extends Error {
  constructor(
    code: string,
    readonly details: string[] = [],
    /** Further fields of the reply. */
    readonly fields: object = {},
  ) {
    super(code);
  }
}

/** Each problem in Slack's notation, with a JSON pointer that starts at `root`. */
export const describeIssues = (error: z.ZodError, ...root: string[]): string[] =>
  error.issues.map(
    ({ message, path }) => `[ERROR] ${message} [json-pointer:/${[...root, ...path].join("/")}]`,
  );

/** The parsed value, or a `SlackError` with the given code. */
export function parseOrRefuse<Value>(
  schema: z.ZodType<Value>,
  value: unknown,
  code = "invalid_arguments",
  ...root: string[]
): Value {
  const result = schema.safeParse(value);
  if (!result.success) throw new SlackError(code, describeIssues(result.error, ...root));
  return result.data;
}
