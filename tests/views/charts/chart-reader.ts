import { SaxesParser } from "saxes";

interface Shape {
  name: string;
  /** Its own attributes, over those of the groups around it. */
  attributes: Record<string, string>;
  /** Its lines, joined by spaces. */
  text: string;
}

/** Every element of a chart. It is read as strict XML, so a broken document throws. */
export function shapesIn(svg: string): Shape[] {
  const [shapes, open]: [Shape[], Shape[]] = [[], []];
  const parser = new SaxesParser();
  parser.on("opentag", ({ name, attributes }) => {
    const shape = { name, attributes: { ...open.at(-1)?.attributes, ...attributes }, text: "" };
    shapes.push(shape);
    open.push(shape);
  });
  parser.on("text", (text) => {
    for (const shape of open) shape.text = `${shape.text} ${text}`.trim();
  });
  parser.on("closetag", () => open.pop());
  parser.write(svg).close();
  return shapes;
}

export const wordsIn = (svg: string): string[] =>
  shapesIn(svg).flatMap(({ name, text }) => (name === "text" ? text : []));

/** The boxes of one colour, in points from the corner of their panel. */
export const boxesIn = (svg: string, fill: string) =>
  shapesIn(svg)
    .filter(({ name, attributes }) => name === "rect" && attributes.fill === fill)
    .map(({ attributes: { x, y, width, height } }) => ({
      x: Number(x),
      y: Number(y),
      width: Number(width),
      height: Number(height),
    }));

/** Where the last text with these words stands in its panel. */
export function placeOf(svg: string, words: string): { x: number; y: number } {
  const shape = shapesIn(svg).findLast(({ name, text }) => name === "text" && text === words);
  const [, x, y] = /translate\((.+?),(.+?)\)/.exec(shape?.attributes.transform ?? "") ?? [];
  return { x: Number(x), y: Number(y) };
}

export const HOSTILE_NAME = '<a>&"\u0000\n';
export const HOSTILE_SHOWN = '<a>&"';
