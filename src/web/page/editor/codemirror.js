// The page's one door to CodeMirror. The build bundles this file with the packages that it names, and the server
// sends the bundle in its place. Whole packages are named, so that using more of one needs no new bundle.

export * as autocomplete from "@codemirror/autocomplete";
export * as commands from "@codemirror/commands";
export * as language from "@codemirror/language";
export * as search from "@codemirror/search";
export * as state from "@codemirror/state";
export * as view from "@codemirror/view";
export * as highlight from "@lezer/highlight";
