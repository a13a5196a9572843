// Colours for Cowl. They go by the look of the words, and the engine alone says what is right.
import { HighlightStyle, StreamLanguage, syntaxHighlighting, type StringStream } from "@codemirror/language";
import type { Extension } from "@codemirror/state";
import { tags } from "@lezer/highlight";

const inExpressions = /^(?:if|then|else|for|when|in|and|or|not|extends|incoming|at (?:least|most))\b/;
const word = /^[\p{L}_][\p{L}\p{N}_]*/u;
const startsHeader = /^ +(?!(?:if|then|else|for|when|in|and|or|not|at)\b)[\p{L}_"“]/u;

function token(stream: StringStream): string | null {
  if (stream.sol() && stream.match(/^\s*\|.*/)) return "string";
  if (stream.eatSpace()) return null;
  if (stream.match(/^#.*/)) return "comment";
  if (stream.match(/^["“](?:\\.|[^"”\\])*["”]?/)) return "string";
  if (stream.match(/^\d*d(?:\d+|%|F\b)[\w!]*/) || stream.match(/^\d+(?:\.\d+)?/)) return "number";
  if (stream.match(inExpressions)) return "keyword";
  if (stream.match(/^(?:true|false|none|self|this|parent|game)\b/)) return "atom";
  const startsItem = /(?:^|[{,;]|\b(?:patch|drop|grant))\s*$/.test(stream.string.slice(0, stream.pos));
  if (!stream.match(word)) {
    stream.next();
    return null;
  }
  // The nouns are each game's own, so any word that opens an item and is followed by a name counts as one.
  if (startsItem && stream.match(startsHeader, false)) return "keyword";
  return /^\p{Lu}/u.test(stream.current()) ? "typeName" : null;
}

const colours = HighlightStyle.define([
  { tag: tags.comment, color: "var(--dim)", fontStyle: "italic" },
  { tag: tags.keyword, color: "var(--accent)", fontWeight: "600" },
  { tag: tags.string, color: "var(--green)" },
  { tag: [tags.number, tags.atom], color: "var(--yellow)" },
  { tag: tags.typeName, color: "var(--cyan)" },
]);

export const cowlLanguage: Extension = [
  StreamLanguage.define({
    token,
    languageData: { commentTokens: { line: "#" }, closeBrackets: { brackets: ["(", "[", "{", '"'] } },
  }),
  syntaxHighlighting(colours),
];
