/** One spelling for what looks alike, so that what is checked is exactly what a person will read. */
export const normalise = (text: string): string =>
  text
    .normalize("NFKC")
    .replace(/[\p{Cf}\p{Default_Ignorable_Code_Point}*`]/gu, "")
    .replace(/\s*—\s*/g, " - ")
    .replace(/[\p{Pd}−]/gu, "-")
    .replace(/[“”„«»]/g, '"')
    .replace(/[‘’]/g, "'")
    .replace(/(?:[^\S\n]|(?!\n)\p{Cc})+/gu, " ")
    .replace(/ ?\n\s*/g, "\n")
    .trim();

const flatten = (text: string): string => normalise(text).replaceAll("\n", " ");

/** Whether a source has a passage in whole words, whatever the line breaks and the style of its punctuation. */
export const hasPassage = (source: string, passage: string): boolean =>
  flatten(passage) !== "" &&
  new RegExp(`(?<![\\p{L}\\p{N}])${escapeForPattern(flatten(passage))}(?![\\p{L}\\p{N}])`, "u").test(
    flatten(source),
  );

const escapeForPattern = (text: string): string => text.replace(/[.*+?^${}()|[\]\\/]/g, "\\$&");

/** Finds a name where it stands alone, and not as the start or the end of a longer one. */
export const wholeNamePattern = (name: string): RegExp =>
  new RegExp(`(?<![\\p{L}\\p{N}-])${escapeForPattern(normalise(name))}(?![\\p{L}\\p{N}]|[-.]\\p{N})`, "giu");
