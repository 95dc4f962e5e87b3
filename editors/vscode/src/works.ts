// The side view of the cited works, and the status bar. Both follow the manuscript last worked on.

import * as vscode from "vscode";
import { type LanguageClient, type Location, State as ServerState } from "vscode-languageclient/node";

import type { Missing } from "./library";
import { type Guidance, Status } from "./status";

type State = "full-text" | "abstract" | "missing" | "retracted";

interface Citance {
  sentence: string;
  location: Location;
}

interface Work {
  key: string;
  title: string;
  byline: string | null;
  year: number | null;
  state: State | null;
  entry: Location | null;
  citances: Citance[];
}

interface Manuscript extends Guidance {
  root: string | null;
  works: Work[];
  missing: Missing[];
}

const LOOKS: Record<State, { label: string; icon: string; colour: string }> = {
  "full-text": { label: "full text", icon: "book", colour: "charts.green" },
  abstract: { label: "abstract", icon: "note", colour: "charts.blue" },
  missing: { label: "missing", icon: "circle-large-outline", colour: "descriptionForeground" },
  retracted: { label: "retracted", icon: "error", colour: "errorForeground" },
};

export class Works implements vscode.TreeDataProvider<Work | Citance>, vscode.Disposable {
  private manuscript: Manuscript | undefined;
  private readonly changed = new vscode.EventEmitter<void>();
  readonly onDidChangeTreeData = this.changed.event;
  private readonly status = new Status();
  private readonly owned: vscode.Disposable;

  constructor(
    private readonly server: LanguageClient,
    private readonly documents: vscode.DocumentSelector,
  ) {
    const refresh = (): void => void this.refresh();
    this.owned = vscode.Disposable.from(
      this.changed,
      this.status,
      vscode.window.registerTreeDataProvider("citance.works", this),
      vscode.window.onDidChangeActiveTextEditor(refresh),
      server.onNotification("citance/worksChanged", refresh),
      server.onDidChangeState(({ newState }) => newState === ServerState.Running && setImmediate(refresh)),
    );
  }

  get root(): vscode.Uri | undefined {
    return this.manuscript?.root ? vscode.Uri.parse(this.manuscript.root) : undefined;
  }

  get missing(): Missing[] {
    return this.manuscript?.missing ?? [];
  }

  getChildren(parent?: Work | Citance): (Work | Citance)[] {
    return parent ? ("citances" in parent ? parent.citances : []) : (this.manuscript?.works ?? []);
  }

  getTreeItem(node: Work | Citance): vscode.TreeItem {
    if (!("citances" in node)) {
      return { label: node.sentence, tooltip: node.sentence, command: this.opening(node.location) };
    }
    const look = node.state && LOOKS[node.state];
    return {
      id: node.key,
      label: node.key,
      description: [look?.label, node.title].filter(Boolean).join(" · "),
      tooltip: [node.title, node.byline, node.year].filter(Boolean).join(" · "),
      iconPath: look
        ? new vscode.ThemeIcon(look.icon, new vscode.ThemeColor(look.colour))
        : new vscode.ThemeIcon("ellipsis"),
      collapsibleState: vscode.TreeItemCollapsibleState[node.citances.length > 0 ? "Collapsed" : "None"],
      command: node.entry ? this.opening(node.entry) : undefined,
    };
  }

  dispose(): void {
    this.owned.dispose();
  }

  private opening(location: Location): vscode.Command {
    const { uri, range } = this.server.protocol2CodeConverter.asLocation(location);
    return { title: "Open", command: "vscode.open", arguments: [uri, { selection: range, preserveFocus: true }] };
  }

  private async refresh(): Promise<void> {
    if (!this.server.isRunning()) {
      return;
    }
    const active = vscode.window.activeTextEditor?.document;
    const worksOf = async (uri?: vscode.Uri): Promise<Manuscript | null> =>
      uri
        ? this.server.sendRequest<Manuscript | null>("citance/works", { uri: uri.toString() }).catch(() => null)
        : null;
    const isOurs = active && vscode.languages.match(this.documents, active) > 0;
    const manuscript = (await worksOf(isOurs ? active.uri : undefined)) ?? (await worksOf(this.root));
    if (active === vscode.window.activeTextEditor?.document) {
      this.manuscript = manuscript ?? undefined;
      this.changed.fire();
      this.showStatus();
      await vscode.commands.executeCommand("setContext", "citance.hasManuscript", manuscript !== null);
    }
  }

  private showStatus(): void {
    if (!this.manuscript) {
      return this.status.hide();
    }
    const { works } = this.manuscript;
    const count = (state: string): number => works.filter((work) => work.state === state).length;
    const states = Object.entries(LOOKS).map(([state, { label }]) => `${label}: ${count(state)}`);
    this.status.show(this.manuscript, count("retracted"), `The cited works\n${states.join("\n")}`);
  }
}
