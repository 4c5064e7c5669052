// Starts `weft lsp` for HLSL files, and `weft debug` for a debugging session.

const vscode = require("vscode");

let client;

const settings = () => vscode.workspace.getConfiguration("weft");

async function restart() {
  await deactivate();
  // Loaded only now, so that the debugger works from a copy of this folder that was never built.
  const { LanguageClient } = require("vscode-languageclient/node");
  const { path, compileCommands, batchList, flags } = settings();
  client = new LanguageClient(
    "weft",
    { command: path, args: ["lsp"] },
    {
      documentSelector: ["file", "untitled"].map((scheme) => ({ scheme, language: "hlsl" })),
      initializationOptions: { compileCommands, batchList, flags },
    },
  );
  await client.start();
}

async function pickPermutation() {
  const document = vscode.window.activeTextEditor?.document;
  if (!client || document?.languageId !== "hlsl") return;
  const uri = client.code2ProtocolConverter.asUri(document.uri);
  const permutations = await client.sendRequest("weft/permutations", { textDocument: { uri } });
  const items = permutations.map(({ label, flags, isCurrent }) => ({
    label,
    description: isCurrent ? "current" : "",
    detail: flags,
  }));
  const picked = await vscode.window.showQuickPick(items, { matchOnDetail: true });
  if (picked) await vscode.commands.executeCommand("weft.choosePermutation", uri, picked.label);
}

function activate(context) {
  const start = () =>
    restart().catch((error) => vscode.window.showErrorMessage(`weft: ${error.message}`));
  context.subscriptions.push(
    vscode.debug.registerDebugAdapterDescriptorFactory("weft", {
      createDebugAdapterDescriptor: () => new vscode.DebugAdapterExecutable(settings().path, ["debug"]),
    }),
    vscode.commands.registerCommand("weft.pickPermutation", pickPermutation),
    vscode.commands.registerCommand("weft.restart", start),
    vscode.workspace.onDidChangeConfiguration((event) => event.affectsConfiguration("weft") && start()),
  );
  start();
}

async function deactivate() {
  const last = client;
  client = undefined;
  if (last?.isRunning()) await last.stop();
}

module.exports = { activate, deactivate };
