import { quoted } from "../text.ts";
import { addField, CdmError, type CdmField, openMessage, openObject, type RawCdm, refuse } from "./fields.ts";

const FIRST_KEY = "CCSDS_CDM_VERS";
const VERSION_KEY = /^(CCSDS|TRACSS)_CDM_VERS$/;
const MAX_LINES = 250_000;
const LINE_WITH_ENDING = /[^\r\n]*(?:\r\n?|\n)|[^\r\n]+/g;

/** Splits `KEY = value [unit]` text into its messages. */
export function splitKvn(text: string): RawCdm[] {
  const messages: RawCdm[] = [];
  // A comment describes what follows it, so it waits for the next keyword to say which section that is.
  let comments: CdmField[] = [];
  let line = 0;
  for (const [source] of text.matchAll(LINE_WITH_ENDING)) {
    if (++line > MAX_LINES) throw new CdmError(`more than ${MAX_LINES} lines; split the file`);
    const field = parseLine(source.trim(), line);
    if (field && VERSION_KEY.test(field.key)) {
      file(messages.at(-1), comments.splice(0));
      openMessage(messages, line);
    }
    const message = messages.at(-1);
    if (message) message.text += source;
    if (field?.key === "COMMENT") comments.push(field);
    else if (field) {
      if (!message)
        throw new CdmError(`must come first in a CDM, before ${quoted(field.key)}`, {
          field: FIRST_KEY,
          line,
        });
      if (field.key === "OBJECT") openObject(message, line);
      file(message, [...comments, field]);
      comments = [];
    }
  }
  file(messages.at(-1), comments);
  for (const message of messages) refuseIfCutShort(message);
  return messages;
}

function parseLine(source: string, line: number): CdmField | undefined {
  if (source === "") return undefined;
  if (/^COMMENT\b/i.test(source)) return { key: "COMMENT", value: source.slice("COMMENT".length), line };
  const equals = source.indexOf("=");
  if (equals < 1) throw new CdmError(`expected KEYWORD = value, but found ${quoted(source)}`, { line });
  return { key: source.slice(0, equals).trim().toUpperCase(), value: source.slice(equals + 1), line };
}

function file(message: RawCdm | undefined, fields: CdmField[]): void {
  if (!message) return;
  for (const field of fields) addField(message.objects.at(-1) ?? message.header, field);
}

/** KVN has no closing mark, so the second object's ending is judged against the first object. */
function refuseIfCutShort({ text, objects: [first, second] }: RawCdm): void {
  const last = [...(second?.fields.values() ?? [])].at(-1);
  if (!first || !last) return;
  const keys = [...first.fields.keys()];
  const next = keys[keys.indexOf(last.key) + 1] ?? "";
  if (/^C[RTNXYZ]DOT_/.test(next) && !second?.fields.has(next)) {
    refuse(last, `is the last field, but OBJECT1 goes on to ${next}: the message is cut short`);
  }
  const lostItsUnit = first.fields.get(last.key)?.value.endsWith("]") && !last.value.endsWith("]");
  if (lostItsUnit && !/[\r\n]$/.test(text)) refuse(last, "stops in mid-line: the message is cut short");
}
