// A hover's link opens the cited paper beside the manuscript, with the span highlighted.

import * as vscode from "vscode";
import type { LanguageClient, Location, TextDocumentPositionParams } from "vscode-languageclient/node";

import { OPEN_PDF, type PdfPlace } from "./pdf";

export const OPEN_SPAN = "citance.openSpan";

interface Quote {
  copy: Location | null;
  pdf: PdfPlace | null;
}

const highlight = vscode.window.createTextEditorDecorationType({
  backgroundColor: new vscode.ThemeColor("editor.findMatchHighlightBackground"),
  overviewRulerColor: new vscode.ThemeColor("editorOverviewRuler.findMatchForeground"),
});

/** A hover cannot be changed once it is shown, so one that is pending is asked for again until this time is over. */
const PATIENCE_MS = 2000;

export async function onceRead(
  ask: () => vscode.ProviderResult<vscode.Hover>,
  token: vscode.CancellationToken,
): Promise<vscode.Hover | null | undefined> {
  const deadline = Date.now() + PATIENCE_MS;
  for (;;) {
    const hover = await ask();
    const markdown = hover?.contents[0];
    const isPending = markdown instanceof vscode.MarkdownString && /^Still reading/m.test(markdown.value);
    if (!isPending || token.isCancellationRequested || Date.now() > deadline) {
      return hover;
    }
    await new Promise((resume) => setTimeout(resume, 100));
  }
}

export async function quotesAt(server: LanguageClient, at: TextDocumentPositionParams): Promise<Quote[]> {
  return (await server.sendRequest<Quote[] | null>("citance/quotes", at)) ?? [];
}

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
    const quotes = await quotesAt(server, at).catch(() => []);
    const target = (url: string): string => `](${url.replaceAll("(", "%28").replaceAll(")", "%29")}`;
    const redirect = (url: string, command: string, value: unknown, title: string): void => {
      const values = encodeURIComponent(JSON.stringify([value]));
      const link = `${target(`command:${command}?${values}`)} "${title}")`;
      markdown.value = markdown.value.replace(`${target(url)})`, () => link);
    };
    for (const { copy, pdf } of quotes) {
      if (copy) {
        redirect(`${copy.uri}#L${copy.range.start.line + 1}`, OPEN_SPAN, copy, "Show in the paper");
      }
      if (pdf) {
        redirect(`${pdf.uri}#page=${pdf.page}`, OPEN_PDF, pdf, "Show in the PDF");
      }
    }
    markdown.isTrusted = { enabledCommands: [OPEN_SPAN, OPEN_PDF] };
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
