import { defuseText, firstFew, footnote, type Message, paragraph, plain, richText } from "./text.ts";

/** One kind of news that could wait, with its most important line first. */
export interface DigestSection {
  title: string;
  lines: string[];
  /** What the lines leave out. */
  caveat?: string;
}

const MAX_LINES = 10;
const MAX_LINE_LENGTH = 270;

/** It mentions nobody. */
export const dailyDigestMessage = (sections: DigestSection[]): Message => ({
  text: `Daily digest. ${sections.map(({ title, lines }) => `${title}: ${lines.length}`).join(". ")}.`,
  blocks: [
    { type: "header", text: plain("Daily digest") },
    ...sections.flatMap(({ title, lines, caveat }) => [
      richText([{ bold: title }]),
      paragraph(
        firstFew(
          lines.map((line) => `• ${defuseText(line, MAX_LINE_LENGTH)}`),
          MAX_LINES,
        ).join("\n"),
      ),
      ...(caveat ? [footnote(caveat)] : []),
    ]),
  ],
});
