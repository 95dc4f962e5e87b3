import { homedir } from "node:os";
import { dirname } from "node:path";
import * as vscode from "vscode";
import type { LanguageClient } from "vscode-languageclient/node";

import type { Drafts } from "./drafts";
import type { Finder } from "./find";
import { addLibrary, listMissing } from "./library";
import type { Program } from "./program";
import { REVIEW_VIEW } from "./review";
import type { Works } from "./works";

export function registerCommands(
  server: LanguageClient,
  program: Program,
  drafts: Drafts,
  works: Works,
  finder: Finder,
): vscode.Disposable[] {
  const folder = (): string => (works.root ? dirname(works.root.fsPath) : homedir());

  const root = (): vscode.Uri => {
    if (!works.root) {
      throw new Error("Open a manuscript that names a bibliography first.");
    }
    return works.root;
  };

  /** The command line reads the disk. */
  const savedRoot = async (): Promise<string> => {
    const path = root().fsPath;
    await vscode.workspace.saveAll();
    return path;
  };

  const fill = async (command: string, filters: Record<string, string[]>): Promise<void> => {
    const files = await vscode.window.showOpenDialog({ canSelectMany: true, filters });
    if (files) {
      await program.show(command, ["graph", command, ...files.map((file) => file.fsPath)], folder());
      await server.sendNotification("workspace/didChangeWatchedFiles", { changes: [] });
    }
  };

  const report = async (): Promise<void> => {
    const defaultUri = vscode.Uri.joinPath(root(), "..", "references.html");
    const target = await vscode.window.showSaveDialog({ defaultUri, filters: { HTML: ["html"] } });
    if (target) {
      const page = await program.output(["check", "--format=html", await savedRoot()], folder());
      await vscode.workspace.fs.writeFile(target, Buffer.from(page));
      const panel = vscode.window.createWebviewPanel("citance.report", "References", vscode.ViewColumn.Beside, {
        enableScripts: true,
        localResourceRoots: [],
      });
      panel.webview.html = page;
    }
  };

  const commands: Record<string, () => unknown> = {
    draft: () => {
      const uri = works.root ?? vscode.window.activeTextEditor?.document.uri ?? root();
      return drafts.preview({ uri: uri.toString(), mode: "replace" });
    },
    search: () => finder.search(),
    find: () => finder.citation(),
    related: () => finder.related(),
    acceptDraft: () => drafts.accept(),
    fetch: () => vscode.commands.executeCommand("citance.sync", { uri: root().toString() }),
    downloadModel: () => vscode.commands.executeCommand("citance.fetchModel"),
    chooseLibrary: addLibrary,
    missing: () => listMissing(root(), works.missing),
    review: () => vscode.commands.executeCommand(`${REVIEW_VIEW}.focus`),
    addPdfs: () => fill("add", { PDF: ["pdf"] }),
    import: () => fill("import", { "SSN or Retraction Watch": ["jsonl", "json", "gz", "zip", "csv"] }),
    check: async () => program.show("check", ["check", await savedRoot()], folder()),
    report,
    doctor: () => program.show("doctor", ["doctor"], folder()),
    restart: () => (server.isRunning() ? server.restart() : server.start()),
  };
  return Object.entries(commands).map(([name, run]) => vscode.commands.registerCommand(`citance.${name}`, run));
}
