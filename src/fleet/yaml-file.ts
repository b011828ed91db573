import {
  type Document,
  isNode,
  isScalar,
  Lexer,
  LineCounter,
  Parser,
  parseDocument,
  type Scalar,
  visit,
} from "yaml";
import type { z } from "zod";
import { wordZodIssue } from "./error-wording.ts";
import { readText } from "./text-file.ts";

/** Zero-padded, hexadecimal, octal, or too long for a number to hold. */
const CODE = /^(0\d+|0[xo]\w+|\d{16,})$/;

const MAX_DEPTH = 32;
/** The parser compares each key of a mapping with all the others. */
const MAX_KEYS = 500;
const MAX_ENTRIES = 10_000;
const MAX_ALIASES = 2000;
const MAX_TOKENS = 400_000;
const MAX_PROBLEMS = 20;
const MAX_PROBLEM_CHARACTERS = 400;

/** The limit that the collections now open in a parser have passed, if any. */
function findExcess({ stack }: Parser): string | undefined {
  if (stack.length > MAX_DEPTH) return `nested deeper than the limit of ${MAX_DEPTH}`;
  for (const token of stack) {
    if (!("items" in token)) continue;
    const isMapping =
      token.type === "block-map" || (token.type === "flow-collection" && token.start.source === "{");
    if (token.items.length > (isMapping ? MAX_KEYS : MAX_ENTRIES))
      return `more than the limit of ${isMapping ? `${MAX_KEYS} keys in a mapping` : `${MAX_ENTRIES} entries in a list`}`;
  }
  return undefined;
}

/** Stops at the first token past a limit, before any time goes into building the document. */
function refuseIfTooLarge(path: string, text: string): void {
  const parser = new Parser();
  let [tokens, aliases] = [0, 0];
  for (const token of new Lexer().lex(text)) {
    const stray = [...parser.next(token)].find((parsed) => parsed.type === "error");
    if (token.startsWith("*")) aliases++;
    const problem =
      stray?.message ??
      findExcess(parser) ??
      (aliases > MAX_ALIASES ? `more than the limit of ${MAX_ALIASES} aliases` : undefined) ??
      (++tokens > MAX_TOKENS ? `more than the limit of ${MAX_TOKENS} YAML tokens` : undefined);
    if (problem)
      throw new Error(`${path}:${text.slice(0, parser.offset).split("\n").length}: ${shorten(problem)}`);
  }
}

const shorten = (problem: string): string =>
  problem.length > MAX_PROBLEM_CHARACTERS ? `${problem.slice(0, MAX_PROBLEM_CHARACTERS)}…` : problem;

/** YAML would turn the id or the argument 007 into 7, and 0x1F into 31. They stay as they were written. */
function keepCodes(document: Document): void {
  visit(document, {
    Scalar(_, node) {
      if (typeof node.value === "number" && CODE.test(node.source ?? "")) node.value = node.source;
    },
  });
}

const PROSE_KEYS = ["says", "ask"];

/** Between braces a comma ends a value, so YAML makes a bare key "000 rpm" of `says: under 3,000 rpm`. It is joined back. */
function keepCommas(document: Document, text: string): void {
  visit(document, {
    Map(_, map) {
      let prose: Scalar | undefined;
      map.items = map.items.filter(({ key, value }) => {
        if (prose && value === null && isScalar(key)) {
          prose.value = text.slice(prose.range?.[0], key.range?.[1]).replace(/\s+/g, " ");
          return false;
        }
        const isProse = map.flow && isScalar(key) && PROSE_KEYS.includes(String(key.value));
        prose = isProse && isScalar(value) && value.type === "PLAIN" ? value : undefined;
        return true;
      });
    },
  });
}

/** What some YAML says, and where it says it. */
export interface YamlSource {
  path: string;
  contents: unknown;
  /** The file and line of a value, or of the nearest thing that holds it. */
  locate(keys: PropertyKey[]): string;
}

export interface YamlFile extends YamlSource {
  /** Whether a value is written as `null` or `~`, and not merely left empty. */
  saysNull(keys: PropertyKey[]): boolean;
}

export async function parseYaml(path: string): Promise<YamlFile> {
  const lineCounter = new LineCounter();
  // Text pasted from a web page or typed on a Mac can differ in ways that nobody sees.
  const text = (await readText(path)).normalize().replaceAll("\u00A0", " ");
  refuseIfTooLarge(path, text);
  const document = parseDocument(text, {
    lineCounter,
    prettyErrors: false,
    merge: true,
    logLevel: "error",
  });
  const at = (offset: number): string => `${path}:${lineCounter.linePos(offset).line}`;
  const [syntax] = document.errors;
  if (syntax) throw new Error(`${at(syntax.pos[0])}: ${shorten(syntax.message)}`);

  keepCodes(document);
  keepCommas(document, text);
  let contents: unknown;
  try {
    contents = document.toJS();
  } catch (error) {
    throw new Error(`${path}: ${shorten((error as Error).message)}`);
  }
  const offsetOf = (keys: PropertyKey[]): number => {
    const node = document.getIn(keys, true);
    if (isNode(node) && node.range) return node.range[0];
    return keys.length === 0 ? 0 : offsetOf(keys.slice(0, -1));
  };
  function saysNull(keys: PropertyKey[]): boolean {
    const node = document.getIn(keys, true);
    return isScalar(node) && node.value === null && node.source !== "";
  }
  return { path, contents: contents ?? undefined, locate: (keys) => at(offsetOf(keys)), saysNull };
}

/** Each unknown key is a problem of its own, since they need not all come from one file. */
const problemsIn = (issue: z.core.$ZodIssue): { keys: PropertyKey[]; message: string }[] =>
  issue.code === "unrecognized_keys" && issue.keys.length > 1
    ? issue.keys.map((key) => ({ keys: [...issue.path, key], message: `Unrecognized key: "${key}"` }))
    : [
        {
          keys: [...issue.path, ...(issue.code === "unrecognized_keys" ? issue.keys : [])],
          message: issue.message,
        },
      ];

/** The error lists the first problems, each with its file, line and field. */
export function validateYaml<Value>({ path, contents, locate }: YamlSource, schema: z.ZodType<Value>): Value {
  const result = schema.safeParse(contents, { error: wordZodIssue });
  if (result.success) return result.data;
  const problems = result.error.issues.flatMap(problemsIn);
  const lines = problems
    .slice(0, MAX_PROBLEMS)
    .map(({ keys, message }) => `${locate(keys)}: ${shorten(`${keys.join(".") || "the file"}: ${message}`)}`);
  if (problems.length > MAX_PROBLEMS)
    lines.push(`${path}: and ${problems.length - MAX_PROBLEMS} more problems`);
  throw new Error(lines.join("\n"));
}

export const readYaml = async <Value>(path: string, schema: z.ZodType<Value>): Promise<Value> =>
  validateYaml(await parseYaml(path), schema);
