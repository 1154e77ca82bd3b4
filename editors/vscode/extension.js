// Starts `temper lsp` and connects it to VS Code. Every feature, the lenses too, is the server's.

const vscode = require("vscode");
const { LanguageClient } = require("vscode-languageclient/node");

/** @type {LanguageClient | undefined} */
let client;

/** Starting and stopping take turns, so that there is never a second server. */
let turn = Promise.resolve();

/** @param {vscode.TextDocument} document */
function isModel(document) {
  const hasCode = () => /(```|~~~) *alloy/.test(document.getText());
  return document.languageId === "alloy" || (document.languageId === "markdown" && hasCode());
}

async function start() {
  // Somebody who only reads Markdown needs no server, and should not hear that it is missing.
  if (client || !vscode.workspace.textDocuments.some(isModel)) return;
  const settings = vscode.workspace.getConfiguration("temper");
  const command = settings.get("path", "temper");
  const args = ["lsp", ...settings.get("arguments", /** @type {string[]} */ ([]))];
  const documentSelector = [
    { language: "alloy", scheme: "file" },
    { language: "alloy", scheme: "untitled" },
    { language: "markdown", scheme: "file" },
  ];
  client = new LanguageClient("temper", "temper", { command, args }, { documentSelector });
  try {
    await client.start();
  } catch {
    vscode.window.showErrorMessage("temper did not start. Install it, or check temper.path and temper.arguments.");
  }
}

async function stop() {
  const old = client;
  client = undefined;
  // One that never started has nothing to stop, and says so by failing.
  await old?.dispose().catch(() => {});
}

/** @param {() => Promise<void>} step */
function enqueue(step) {
  turn = turn.then(step);
  return turn;
}

function restart() {
  enqueue(stop);
  return enqueue(start);
}

/** @param {vscode.ExtensionContext} context */
exports.activate = (context) => {
  context.subscriptions.push(
    vscode.commands.registerCommand("temper.restart", restart),
    vscode.workspace.onDidOpenTextDocument(() => enqueue(start)),
    vscode.workspace.onDidSaveTextDocument(() => enqueue(start)),
    vscode.workspace.onDidChangeConfiguration((change) => change.affectsConfiguration("temper") && restart()),
  );
  return enqueue(start);
};

exports.deactivate = () => enqueue(stop);
