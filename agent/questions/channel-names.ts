import type { Channel } from "../../policy/fleet/channels.ts";

// Which telemetry channels some words ask for.

const SYNONYMS: Record<string, string> = {
  temp: "temperature",
  hot: "temperature",
  warm: "temperature",
  cold: "temperature",
  soc: "charge",
  charged: "charge",
  batt: "battery",
  volt: "voltage",
  fast: "speed",
};

/** Words that ask for a value, and say nothing of which. */
const FILLER = new Set(
  `a an and are at can check could do doe for get give have how i in is it latest level like look looking me moment much
   now of on our please pls present read reading right s say see show state statu still tell telemetry the there u value
   we what you currently channel`.split(/\s+/),
);

const splitWords = (text: string): string[] =>
  text
    .replace(/(?<=[a-z\d])(?=[A-Z])|(?<=[a-z])(?=\d)/g, " ")
    .toLowerCase()
    .split(/[^\p{L}\p{N}]+/u)
    .map((word) => word.replace(/(?<=.{2}[^s])s$/, ""))
    .map((word) => (Object.hasOwn(SYNONYMS, word) ? (SYNONYMS[word] as string) : word))
    .filter((word) => word !== "" && !FILLER.has(word));

const wordsOf = ({ name, aliases, says, unit }: Channel): string[] =>
  splitWords([name, ...aliases, says, unit].join(" "));

interface ChannelMatch {
  channels: Channel[];
  /** They have every word that was asked for. Otherwise they are only the nearest: no channel is "battery voltage". */
  exact: boolean;
  /** It rests on a channel's name or on several words. One word, such as "safe", may be meant otherwise. */
  isCertain: boolean;
}

const MOST_WORDS = 3;
const ASKS_FOR_A_VALUE =
  /^\W*(?:what|how (?:hot|warm|cold|high|low|full|fast)|show|read|give|current)|\b(?:now|value|reading)\b/i;

/** Undefined if the words are not about the value of a channel. */
export function findChannelsAskedFor(text: string, channels: Channel[]): ChannelMatch | undefined {
  const tokens = text.toLowerCase().split(/[\s?,`]+/);
  const byName = channels.filter(({ name, aliases }) =>
    // A name that is also a plain word, such as "mode", is not a request for it wherever it stands.
    [name, ...aliases].some((one) => /.[^a-z]/.test(one) && tokens.includes(one.toLowerCase())),
  );
  if (byName.length > 0) return { channels: byName, exact: true, isCertain: true };

  // "The current pressure" means the pressure now, and "the wheel current" is in amperes.
  const asked = splitWords(
    text.replace(/\bcurrent\b(?! *(?:$|\?|now|right|at|on|of|is|draw|reading))/gi, ""),
  );
  const scored = channels.map((channel) => {
    const own = wordsOf(channel);
    return { channel, shared: asked.filter((word) => own.includes(word)).length };
  });
  const best = scored.reduce((most, { shared }) => Math.max(most, shared), 0);
  const exact = best === asked.length;
  if (best === 0 || (!exact && (asked.length > MOST_WORDS || !ASKS_FOR_A_VALUE.test(text)))) return undefined;
  // Many questions have the word "burn" in them, and few of those are about telemetry.
  if (best === 1 && asked.includes("burn")) return undefined;
  const nearest = scored.flatMap(({ channel, shared }) => (shared === best ? [channel] : []));
  return { channels: nearest, exact, isCertain: exact && best > 1 };
}
