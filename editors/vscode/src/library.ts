// Where the author's PDFs are, and the cited works that still lack one.

import * as vscode from "vscode";

import { inert } from "./labels";

export interface Missing {
  key: string;
  title: string;
  citations: number;
  link: string;
}

const WEB: vscode.QuickInputButton = { iconPath: new vscode.ThemeIcon("globe"), tooltip: "Find it on the web" };

export async function addLibrary(): Promise<void> {
  const title = "Choose a folder of PDFs, or Zotero's data folder";
  const [folder] = (await vscode.window.showOpenDialog({ title, canSelectFolders: true, canSelectFiles: false })) ?? [];
  if (folder) {
    const values = { folder: folder.toString() };
    const { pdfs } = await vscode.commands.executeCommand<{ pdfs: number }>("citance.addLibrary", values);
    void vscode.window.showInformationMessage(`PDFs in your libraries: ${pdfs}.`);
  }
}

export async function attachPdf(manuscript: vscode.Uri, key: string): Promise<void> {
  const [pdf] = (await vscode.window.showOpenDialog({ title: `The PDF of ${key}`, filters: { PDF: ["pdf"] } })) ?? [];
  if (pdf) {
    await vscode.commands.executeCommand("citance.attachPdf", { uri: manuscript.toString(), key, pdf: pdf.toString() });
  }
}

export function listMissing(manuscript: vscode.Uri, works: Missing[]): void {
  const picker = vscode.window.createQuickPick<vscode.QuickPickItem & Missing>();
  picker.placeholder = works.length > 0 ? "Choose a work to attach its PDF" : "No cited work is known to lack text";
  picker.matchOnDescription = true;
  picker.items = works.map((work) => ({
    ...work,
    label: inert(work.title),
    description: inert(`${work.key} · cited ${work.citations === 1 ? "once" : `${work.citations} times`}`),
    detail: inert(work.link),
    buttons: [WEB],
  }));
  picker.onDidTriggerItemButton(({ item }) => vscode.env.openExternal(vscode.Uri.parse(item.link)));
  picker.onDidAccept(() => picker.selectedItems.forEach(({ key }) => void attachPdf(manuscript, key)));
  picker.onDidHide(() => picker.dispose());
  picker.show();
}
