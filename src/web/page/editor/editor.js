// What the page asks of an editor, and the choice of one: CodeMirror if the build has it, and a text area if not.

/** @import { Mark } from "../highlight.js" */

/**
 * Offsets count UTF-16 units.
 * @typedef {object} Editor
 * @property {HTMLElement} element
 * @property {number} caret
 * @property {(text: string) => void} replace Takes a text that was not typed, as one step of undo. No `onedit` follows.
 * @property {() => void} undo
 * @property {(isHidden: boolean) => void} hideProse Of a Markdown model. Offsets stay those of the whole text.
 * @property {(marks: Mark[], commands: number[]) => void} mark Each command's start gets an arrow beside its line.
 * @property {(offset: number) => void} goTo Puts the caret there, in sight, and takes the focus.
 * @property {(offset: number) => void} scrollTo The caret stays.
 * @property {() => void} focus
 * @property {() => void} suspend Is called before the element leaves the page, which would forget its scroll.
 * @property {() => void} resume Is called once it is back.
 */

/**
 * What an editor is given.
 * @typedef {object} Setup
 * @property {string} path
 * @property {string} text
 * @property {() => Texts} texts The file as it stands, with the edits to others, for questions to the server.
 * @property {(text: string) => void} onedit
 * @property {(offset: number) => void} onrun For a click on the arrow beside a command.
 * @property {(offset: number) => void} ondefine For a click on a name with Ctrl held.
 */

export const hasFullEditor = await import("./codemirror.js").then(
  () => true,
  () => false,
);

const Kind = hasFullEditor ? (await import("./full.js")).FullEditor : (await import("./plain.js")).PlainEditor;

/** @type {(setup: Setup) => Editor} */
export const createEditor = (setup) => new Kind(setup);
