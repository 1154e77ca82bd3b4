// Alloy for CodeMirror: its tokens, with the classes that the source view gives them, its brackets and its indentation.

import { LOOK_BEHIND, STYLES, styleOf, TOKEN } from "../highlight.js";
import { autocomplete, highlight, language, state, view } from "./codemirror.js";
import { INDENT, indentation, isBalanced } from "./indent.js";

/** @import { StringStream } from "@codemirror/language" */
/** @import { EditorState } from "@codemirror/state" */
/** @typedef {"prose" | "code" | "comment"} Mode */

const NEXT_TOKEN = new RegExp(`^(?:${TOKEN.source})`, "u");
/** CodeMirror has meanings of its own for some plain names, such as `type`. */
const PREFIX = "alloy_";
const TAGS = STYLES.map((style) => ({ tag: highlight.Tag.define(), class: style }));

/**
 * Reads one token, and gives its style.
 * @param {StringStream} stream
 * @param {{ mode: Mode }} at
 * @param {boolean} isMarkdown
 */
function readToken(stream, at, isMarkdown) {
  const line = stream.string;
  if (at.mode === "prose" || (isMarkdown && stream.sol() && line.startsWith("```"))) {
    at.mode = at.mode === "prose" && /^```alloy\s*$/.test(line) ? "code" : "prose";
    stream.skipToEnd();
    return /^#+ /.test(line) ? "title" : "prose";
  }
  if (at.mode === "comment") {
    if (stream.match(/^.*?\*\//)) at.mode = "code";
    else stream.skipToEnd();
    return "comment";
  }
  if (stream.match("/*")) {
    at.mode = "comment";
    return "comment";
  }
  const match = stream.match(NEXT_TOKEN);
  if (Array.isArray(match)) return styleOf(match, line.slice(Math.max(0, stream.start - LOOK_BEHIND), stream.start));
  stream.next();
}

/** Whether what ends at the offset is code, and not a comment, a string or prose. @type {(state: EditorState, offset: number) => boolean} */
export function isInCode(state, offset) {
  const { name } = language.syntaxTree(state).resolveInner(offset, -1);
  return !["comment", "string", "prose", "title"].includes(name.replace(PREFIX, ""));
}

/** A `{` gets its `}` at once. Someone who types that too, on the line above it, steps over it. */
const overtypeBrace = view.EditorView.inputHandler.of((editor, from, to, typed) => {
  const { doc } = editor.state;
  const line = doc.lineAt(from);
  if (typed !== "}" || from < to || line.text.trim() !== "" || line.number === doc.lines) return false;
  const next = doc.line(line.number + 1);
  if (next.text.trim() !== "}" || !isBalanced(doc.toString())) return false;
  const changes = { from: line.from, to: next.from };
  editor.dispatch({ changes, selection: { anchor: line.from + next.length }, userEvent: "input" });
  return true;
});

/** @param {boolean} isMarkdown */
export function alloy(isMarkdown) {
  const tokens = language.StreamLanguage.define({
    startState: () => ({ mode: /** @type {Mode} */ (isMarkdown ? "prose" : "code") }),
    token(stream, at) {
      const style = readToken(stream, at, isMarkdown);
      return style ? PREFIX + style : null;
    },
    tokenTable: Object.fromEntries(TAGS.map((it) => [PREFIX + it.class, it.tag])),
    languageData: {
      commentTokens: { line: "//" },
      closeBrackets: { brackets: ["(", "[", "{"] },
      indentOnInput: /^\s*[\]})]$/,
    },
  });
  return [
    tokens,
    language.syntaxHighlighting(highlight.tagHighlighter(TAGS)),
    language.indentUnit.of(INDENT),
    language.indentService.of((context, offset) => {
      const indent = indentation(context.state.sliceDoc(0, offset), context.textAfterPos(offset));
      return state.countColumn(indent, context.state.tabSize);
    }),
    language.indentOnInput(),
    language.bracketMatching(),
    overtypeBrace,
    autocomplete.closeBrackets(),
    view.keymap.of(autocomplete.closeBracketsKeymap),
  ];
}
