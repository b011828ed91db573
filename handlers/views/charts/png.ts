import { createRequire } from "node:module";
import { Resvg } from "@resvg/resvg-js";

/** The one font that a picture may use, so that it looks the same on a server with none installed. */
const FONT_FAMILY = "DejaVu Sans";

const { resolve } = createRequire(import.meta.url);
const FONT_FILES = ["DejaVuSans", "DejaVuSans-Bold"].map((name) =>
  resolve(`dejavu-fonts-ttf/ttf/${name}.ttf`),
);

/** Pictures are laid out in a phone's points, and a phone has up to three pixels to the point. */
const PIXELS_PER_POINT = 3;

/** An SVG document as a PNG, on white so that it can be read in a dark theme. */
export function renderPng(svg: string): Buffer {
  const picture = new Resvg(svg, {
    background: "white",
    fitTo: { mode: "zoom", value: PIXELS_PER_POINT },
    font: { loadSystemFonts: false, fontFiles: FONT_FILES, defaultFontFamily: FONT_FAMILY },
  });
  return picture.render().asPng();
}
