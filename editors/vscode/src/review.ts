// The review mode: a view in the panel with every citation, the doubtful first. This side does what its keys ask for.

import * as vscode from "vscode";
import { CodeActionRequest, type LanguageClient } from "vscode-languageclient/node";

import { attachPdf } from "./library";
import { OPEN_PDF } from "./pdf";
import type { Action, Citation, Request } from "./reviewing";
import { openSpan, quotesAt } from "./spans";
import type { Works } from "./works";

export const REVIEW_VIEW = "citance.citations";

/** The view takes the focus back after these alone, since a key that is pressed meanwhile is lost. */
const TAKE_FOCUS: Action[] = ["pdf", "fix", "attach"];

export class Review implements vscode.WebviewViewProvider, vscode.Disposable {
  private view: vscode.WebviewView | undefined;
  private readonly owned: vscode.Disposable;

  constructor(
    private readonly server: LanguageClient,
    private readonly works: Works,
    private readonly extension: vscode.Uri,
  ) {
    this.owned = vscode.Disposable.from(
      vscode.window.registerWebviewViewProvider(REVIEW_VIEW, this),
      works.onDidChangeTreeData(() => void this.refresh()),
    );
  }

  resolveWebviewView(view: vscode.WebviewView): void {
    const [{ webview }, folder] = [(this.view = view), vscode.Uri.joinPath(this.extension, "dist")];
    const address = (name: string): string => webview.asWebviewUri(vscode.Uri.joinPath(folder, name)).toString();
    webview.options = { enableScripts: true, localResourceRoots: [folder] };
    webview.onDidReceiveMessage((request: Request) => {
      const done = request === "ready" ? this.refresh() : this.act(request.action, request.citation);
      done.catch((error: Error) => vscode.window.showErrorMessage(error.message));
    });
    view.onDidDispose(() => (this.view = undefined));
    const policy = `default-src 'none'; script-src ${webview.cspSource}; style-src ${webview.cspSource}`;
    webview.html = `<!doctype html><html lang="en"><meta http-equiv="Content-Security-Policy" content="${policy}">
      <link rel="stylesheet" href="${address("review.css")}"><body>
      <script type="module" src="${address("review.js")}"></script>`;
  }

  dispose(): void {
    this.owned.dispose();
  }

  private async refresh(): Promise<void> {
    const uri = this.works.root?.toString();
    if (uri && this.view?.visible) {
      const citations = await this.server.sendRequest<Citation[] | null>("citance/citations", { uri });
      await this.view.webview.postMessage(citations ?? []);
    }
  }

  private async act(action: Action, citation: Citation): Promise<void> {
    const { key, location, assessment, work } = citation;
    const at = { textDocument: { uri: location.uri }, position: location.range.start };
    const actions: Record<Action, () => Thenable<unknown> | undefined> = {
      show: () => this.reveal(citation, true),
      edit: () => this.reveal(citation, false),
      paper: async () => openSpan(required((await quotesAt(this.server, at))[0]?.copy, "There is no quote to open.")),
      pdf: async () => {
        const place = (await quotesAt(this.server, at)).find(({ pdf }) => pdf)?.pdf;
        return vscode.commands.executeCommand(OPEN_PDF, required(place, "No quote is from a PDF of yours."));
      },
      fix: () => this.fix(citation),
      mark: () => {
        const values = { uri: location.uri, position: at.position, undo: assessment === "marked" };
        return vscode.commands.executeCommand("citance.markChecked", values);
      },
      attach: () => attachPdf(vscode.Uri.parse(location.uri), key),
      web: () => (work ? vscode.env.openExternal(vscode.Uri.parse(work.link)) : undefined),
    };
    await actions[action]();
    if (TAKE_FOCUS.includes(action)) {
      this.view?.show();
    }
    if (action !== "edit" && action !== "show") {
      await this.refresh();
    }
  }

  private reveal({ location }: Citation, preserveFocus: boolean): Thenable<unknown> {
    const { uri, range } = this.server.protocol2CodeConverter.asLocation(location);
    return vscode.window.showTextDocument(uri, { selection: range, preserveFocus, viewColumn: vscode.ViewColumn.One });
  }

  private async fix({ location: { uri, range } }: Citation): Promise<void> {
    const params = { textDocument: { uri }, range, context: { diagnostics: [], only: ["quickfix"] } };
    const actions = (await this.server.sendRequest(CodeActionRequest.type, params)) ?? [];
    const fixes = actions.flatMap((it) => ("edit" in it && it.edit ? [{ label: it.title, edit: it.edit }] : []));
    required(fixes[0], "There is no fix for this citation. Enter takes you to its sentence.");
    const chosen = await vscode.window.showQuickPick(fixes, { placeHolder: "Apply which fix?" });
    if (chosen) {
      await vscode.workspace.applyEdit(await this.server.protocol2CodeConverter.asWorkspaceEdit(chosen.edit));
    }
  }
}

function required<T>(value: T | null | undefined, otherwise: string): T {
  if (!value) {
    throw new Error(otherwise);
  }
  return value;
}
