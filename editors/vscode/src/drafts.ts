// The draft of the abstract is shown as a diff, and applied only when the author accepts it.

import { basename } from "node:path";
import * as vscode from "vscode";
import { ExecuteCommandRequest, type LanguageClient, type WorkspaceEdit } from "vscode-languageclient/node";

export const DRAFT_COMMAND = "citance.draftAbstract";
const SCHEME = "citance-draft";

interface Proposal {
  document: vscode.TextDocument;
  /** The document's text when the draft was made for it, and with the draft in it. */
  before: string;
  after: string;
  change: vscode.TextEdit;
}

export class Drafts implements vscode.Disposable {
  private proposal: Proposal | undefined;
  private count = 0;
  private readonly provider = vscode.workspace.registerTextDocumentContentProvider(SCHEME, {
    provideTextDocumentContent: () => this.proposal?.after,
  });

  constructor(private readonly server: LanguageClient) {}

  async preview(request: object): Promise<void> {
    const params = { command: DRAFT_COMMAND, arguments: [{ ...request, preview: true }] };
    const { edit } = (await this.server.sendRequest(ExecuteCommandRequest.type, params)) as { edit: WorkspaceEdit };
    const [uri, [change] = []] = (await this.server.protocol2CodeConverter.asWorkspaceEdit(edit)).entries()[0] ?? [];
    if (!uri || !change) {
      throw new Error("The abstract's file cannot be edited.");
    }
    await this.close();
    const document = await vscode.workspace.openTextDocument(uri);
    const before = document.getText();
    const [start, end] = [change.range.start, change.range.end].map((position) => document.offsetAt(position));
    const shown = uri.with({ scheme: SCHEME, query: String(++this.count) });
    const after = before.slice(0, start) + change.newText + before.slice(end);
    const proposal = (this.proposal = { document, before, after, change });
    await vscode.commands.executeCommand("vscode.diff", uri, shown, `${basename(uri.path)} ↔ Draft abstract`);

    const answer = vscode.window.showInformationMessage("Put this draft in the manuscript?", "Accept", "Discard");
    void answer.then(async (choice) => {
      if (choice && this.proposal === proposal) {
        await (choice === "Accept" ? vscode.commands.executeCommand("citance.acceptDraft") : this.close());
      }
    });
  }

  async accept(): Promise<void> {
    const proposal = this.proposal;
    if (!proposal) {
      return;
    }
    const editor = await vscode.window.showTextDocument(proposal.document.uri, { preview: false });
    await this.close();
    if (editor.document.getText() !== proposal.before) {
      throw new Error("The file has changed since the draft was made, and was left as it is. Draft it again.");
    }
    await editor.edit((builder) => builder.replace(proposal.change.range, proposal.change.newText));
    editor.revealRange(proposal.change.range, vscode.TextEditorRevealType.InCenterIfOutsideViewport);
  }

  dispose(): void {
    this.provider.dispose();
  }

  private async close(): Promise<void> {
    this.proposal = undefined;
    const isOurs = ({ input }: vscode.Tab): boolean =>
      input instanceof vscode.TabInputTextDiff && input.modified.scheme === SCHEME;
    await vscode.window.tabGroups.close(vscode.window.tabGroups.all.flatMap((group) => group.tabs.filter(isOurs)));
  }
}
