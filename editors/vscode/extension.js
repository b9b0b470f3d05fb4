const vscode = require("vscode");
const { LanguageClient } = require("vscode-languageclient/node");

const LANGUAGES = ["basl", "spad", "prop"];
/** @type {Record<string, string>} */
const ICONS = { proving: "sync~spin", holds: "pass", violated: "error", error: "error", unknown: "question" };

/** @type {LanguageClient | undefined} */
let client;

/** @param {vscode.ExtensionContext} context */
async function activate(context) {
  /** @type {Map<string, string>} */
  const verdicts = new Map();
  const status = vscode.window.createStatusBarItem(vscode.StatusBarAlignment.Left);
  status.command = "workbench.actions.view.problems";

  function showVerdict() {
    const verdict = verdicts.get(vscode.window.activeTextEditor?.document.uri.toString() ?? "");
    if (verdict === undefined) return status.hide();
    status.text = `$(${ICONS[verdict] ?? "info"}) basl: ${verdict}`;
    status.show();
  }

  async function restart() {
    await deactivate();
    verdicts.clear();
    showVerdict();
    const settings = vscode.workspace.getConfiguration("basl");
    /** @type {string[]} */
    const flags = settings.get("arguments") ?? [];
    const server = { command: String(settings.get("path")), args: ["lsp", ...flags] };
    const documentSelector = LANGUAGES.map((language) => ({ language }));
    client = new LanguageClient("basl", "basl", server, { documentSelector });
    client.onNotification("basl/verdict", (/** @type {{uri: string, verdict: string}} */ { uri, verdict }) => {
      verdicts.set(vscode.Uri.parse(uri).toString(), verdict);
      showVerdict();
    });
    try {
      await client.start();
    } catch {
      vscode.window.showErrorMessage(
        `Cannot start "${server.command}". Install basl, or name it in the setting basl.path.`,
      );
    }
  }

  context.subscriptions.push(
    status,
    vscode.commands.registerCommand("basl.restart", restart),
    vscode.window.onDidChangeActiveTextEditor(showVerdict),
    vscode.workspace.onDidChangeConfiguration((change) => change.affectsConfiguration("basl") && restart()),
  );
  await restart();
}

async function deactivate() {
  if (client?.needsStop()) await client.stop();
}

module.exports = { activate, deactivate };
