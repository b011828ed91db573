import type { z } from "zod";
import { quoted } from "../../physics/formats/text.ts";

/** Words zod's complaints about a value of the wrong type for somebody who typed it. */
export const wordZodIssue: z.core.$ZodErrorMap = (issue) => {
  if (issue.code !== "invalid_type") return undefined;
  const { input, expected } = issue;
  if (input === undefined) return issue.path?.length ? "is missing" : "is empty";
  if (input === null) return "is empty. Give it a value, or delete it";
  if (expected === "number" && typeof input === "string")
    return `expected a plain number such as 0.5, not the text ${quoted(input)}`;
  if (expected === "string" && typeof input !== "object") return `expected text. Put ${input} in quotes`;
  return undefined;
};
