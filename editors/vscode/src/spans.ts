// A hover's link opens the cited paper beside the manuscript, with the span highlighted.

import * as vscode from "vscode";
import { ImplementationRequest, type LanguageClient, type Location } from "vscode-languageclient/node";

export const OPEN_SPAN = "citance.openSpan";

const highlight = vscode.window.createTextEditorDecorationType({
  backgroundColor: new vscode.ThemeColor("editor.findMatchHighlightBackground"),
  overviewRulerColor: new vscode.ThemeColor("editorOverviewRuler.findMatchForeground"),
});

/** Only a link that the server also gives as a span's place becomes a command. */
export async function withSpanLinks(
  server: LanguageClient,
  document: vscode.TextDocument,
  position: vscode.Position,
  hover: vscode.Hover | null | undefined,
): Promise<vscode.Hover | null | undefined> {
  const markdown = hover?.contents[0];
  if (markdown instanceof vscode.MarkdownString && markdown.value.includes("\n> ")) {
    const at = server.code2ProtocolConverter.asTextDocumentPositionParams(document, position);
    const spans = (await server.sendRequest(ImplementationRequest.type, at)) as Location[] | null;
    for (const span of spans ?? []) {
      const values = encodeURIComponent(JSON.stringify([span]));
      const [plain, command] = [`${span.uri}#L${span.range.start.line + 1}`, `command:${OPEN_SPAN}?${values}`];
      const target = (url: string): string => `](${url.replaceAll("(", "%28").replaceAll(")", "%29")}`;
      markdown.value = markdown.value.replace(`${target(plain)})`, () => `${target(command)} "Show in the paper")`);
    }
    markdown.isTrusted = { enabledCommands: [OPEN_SPAN] };
  }
  return hover;
}

export async function openSpan({ uri, range: { start, end } }: Location): Promise<void> {
  const span = new vscode.Range(start.line, start.character, end.line, end.character);
  const paper = await vscode.workspace.openTextDocument(vscode.Uri.parse(uri));
  const editor = await vscode.window.showTextDocument(paper, {
    viewColumn: vscode.ViewColumn.Beside,
    preserveFocus: true,
    selection: new vscode.Range(span.start, span.start),
  });
  editor.setDecorations(highlight, [span]);
  editor.revealRange(span, vscode.TextEditorRevealType.InCenterIfOutsideViewport);
}
