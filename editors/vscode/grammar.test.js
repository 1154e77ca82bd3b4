// Reads lines with the grammar, through the engine that VS Code uses.

const assert = require("node:assert/strict");
const { readFileSync } = require("node:fs");
const { test } = require("node:test");
const oniguruma = require("vscode-oniguruma");
const textmate = require("vscode-textmate");

const engine = oniguruma.loadWASM(readFileSync(require.resolve("vscode-oniguruma/release/onig.wasm")));
const registry = new textmate.Registry({
  onigLib: engine.then(() => oniguruma),
  loadGrammar: async () => JSON.parse(readFileSync(`${__dirname}/syntaxes/alloy.json`, "utf8")),
});

/**
 * The pieces of a line that get a colour, each as `text=scope`.
 * @param {string} line
 */
async function coloured(line) {
  const grammar = await registry.loadGrammar("source.alloy");
  assert.ok(grammar);
  const tokens = grammar.tokenizeLine(line, null).tokens.filter((token) => token.scopes.length > 1);
  return tokens.map(
    (token) => `${line.slice(token.startIndex, token.endIndex)}=${token.scopes[1]?.replace(".alloy", "")}`,
  );
}

test("a declaration names its type or function", async () => {
  const sig = ["one=keyword.control", "sig=storage.type", "Café=entity.name.type", "Int=support.type"];
  assert.deepEqual(await coloured("one sig Café { seats: Int }"), sig);
  const pred = ["pred=storage.type", "Door=entity.name.type", "shut=entity.name.function"];
  assert.deepEqual(await coloured("pred Door.shut {}"), pred);
});

test("a keyword or a number within a name is neither", async () => {
  assert.deepEqual(await coloured("nodes allSeen room2 sig$"), []);
});

test("comments and strings hide what is in them", async () => {
  assert.deepEqual(await coloured("a - b -- no sig"), ["-=keyword.operator", "-- no sig=comment.line"]);
  const pieces = await coloured('"all // of" 0x1F');
  assert.deepEqual(pieces.slice(1, 2), ["all // of=string.quoted.double"]);
  assert.equal(pieces.at(-1), "0x1F=constant.numeric");
});
