import { visitXml, type XmlElement } from "../xml.ts";
import { addField, addFlatField, CdmError, openMessage, openObject, type RawCdm } from "./fields.ts";

/** The standard's element, and those in which TraCSS and Space-Track put a flat message. */
const MESSAGE_KEYS = ["CDM", "TRACSSCDM", "ITEM"];

/** Splits XML into its `<cdm>` elements, alone or inside a wrapper such as `<ndm>`. */
export function splitXml(text: string): RawCdm[] {
  const messages: RawCdm[] = [];
  let current: { message: RawCdm; root: XmlElement } | undefined;
  visitXml(text, {
    makeError: (problem, line) => new CdmError(problem, { line }),
    open(element) {
      const { key, line, attributes } = element;
      if (key === "SEGMENT" && current) openObject(current.message, line);
      if (!MESSAGE_KEYS.includes(key) || (current && key !== "CDM")) return;
      if (current) throw new CdmError("one <cdm> is inside another", { line });
      current = { message: openMessage(messages, line), root: element };
      if (attributes.version)
        addField(current.message.header, { key: "CCSDS_CDM_VERS", value: attributes.version, line });
    },
    close(element, source) {
      if (!current) return;
      const { message, root } = current;
      const { key, value, line, parent, attributes } = element;
      if (element === root) {
        message.text = source;
        current = undefined;
      } else if (value !== undefined && key !== "USER_DEFINED") {
        const field = { key, value, unit: attributes.units, line };
        if (parent === root) addFlatField(message, field);
        else addField(message.objects.at(-1) ?? message.header, field);
      }
    },
  });
  return messages;
}
