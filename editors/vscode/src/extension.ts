import * as vscode from "vscode";
import { DefinitionRequest, LanguageClient } from "vscode-languageclient/node";
import { isDefinitions } from "./recognise";

/** A generated test has six hex digits in its name. */
const TESTS = `**/*${"[0-9a-f]".repeat(6)}*.*`;

let client: LanguageClient | undefined;

export async function activate(context: vscode.ExtensionContext): Promise<void> {
  const { workspace } = vscode;
  context.subscriptions.push(
    workspace.onDidOpenTextDocument(notice),
    workspace.onDidSaveTextDocument(notice),
    vscode.languages.registerDefinitionProvider({ scheme: "file", pattern: TESTS }, overloadOfTest),
  );
  workspace.textDocuments.forEach(notice);
  // Any plain text file activates the extension, and most folders have no use for the server.
  const roots = await workspace.findFiles("{defgen.toml,src/tint/lang/core/core.def}", null, 1);
  if (roots.length > 0) {
    start();
  }
}

export async function deactivate(): Promise<void> {
  await client?.dispose();
}

function notice(document: vscode.TextDocument): void {
  if (document.languageId === "defgen") {
    start();
  } else if (document.languageId === "plaintext" && isDefinitions(document.fileName, document.getText())) {
    void vscode.languages.setTextDocumentLanguage(document, "defgen");
  }
}

function start(): void {
  if (client) {
    return;
  }
  const settings = vscode.workspace.getConfiguration("defgen");
  const server = {
    command: settings.get("path", "defgen"),
    args: ["lsp", ...settings.get<string[]>("arguments", [])],
  };
  const documentSelector = [
    { scheme: "file", language: "defgen" },
    { scheme: "untitled", language: "defgen" },
  ];
  client = new LanguageClient("defgen", server, { documentSelector });
  void client.start();
}

/** Tests are in other languages, whose own servers answer every other request. */
const overloadOfTest: vscode.DefinitionProvider = {
  async provideDefinition(document, position) {
    if (!client?.isRunning()) {
      return undefined;
    }
    const params = client.code2ProtocolConverter.asTextDocumentPositionParams(document, position);
    return client.protocol2CodeConverter.asDefinitionResult(await client.sendRequest(DefinitionRequest.type, params));
  },
};
