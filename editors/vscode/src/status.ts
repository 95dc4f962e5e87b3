// The status bar: how many citations have text, and the one next step.

import * as vscode from "vscode";

const STEPS = {
  library: { text: "$(folder-library) Point Citance at your PDFs", command: "citance.chooseLibrary" },
  sync: { text: "$(cloud-download) Fetch cited papers", command: "citance.fetch" },
  model: { text: "$(cloud-download) Download the model", command: "citance.downloadModel" },
  review: { text: "$(checklist) Review citations", command: "citance.review" },
};

export interface Guidance {
  citations: number;
  withText: number;
  next: keyof typeof STEPS | null;
  provider: "cpu" | "cuda" | null;
}

export class Status implements vscode.Disposable {
  private readonly coverage = vscode.window.createStatusBarItem("citance.coverage", vscode.StatusBarAlignment.Right, 2);
  private readonly step = vscode.window.createStatusBarItem("citance.next", vscode.StatusBarAlignment.Right, 1);

  constructor() {
    Object.assign(this.coverage, { name: "Citance", command: "citance.works.focus" });
    this.step.name = "Citance: next step";
    const links = Object.values(STEPS).map(({ text, command }) => `[${text}](command:${command})`);
    const all = [...links, "[$(circle-large-outline) List the works without text](command:citance.missing)"];
    this.step.tooltip = Object.assign(new vscode.MarkdownString(all.join("\n\n"), true), { isTrusted: true });
  }

  show({ citations, withText, next, provider }: Guidance, retracted: number, tooltip: string): void {
    const parts = [
      `$(book) ${withText}/${citations} citations have text`,
      retracted > 0 && `${retracted} retracted`,
      provider?.toUpperCase(),
    ];
    Object.assign(this.coverage, { text: parts.filter(Boolean).join(" · "), tooltip }).show();
    return next ? Object.assign(this.step, STEPS[next]).show() : this.step.hide();
  }

  hide(): void {
    this.coverage.hide();
    this.step.hide();
  }

  dispose(): void {
    vscode.Disposable.from(this.coverage, this.step).dispose();
  }
}
