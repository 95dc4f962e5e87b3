// Lists of works to choose from. The chosen one is cited, and gets an entry if it has none.

import * as vscode from "vscode";
import type { LanguageClient, Location, Position } from "vscode-languageclient/node";

import { inert } from "./labels";
import { openSpan } from "./spans";

export const FIND_COMMAND = "citance.findCitation";

/** A search waits for a pause this long in the typing. */
const PAUSE_MS = 200;
const SHOW: vscode.QuickInputButton = { iconPath: new vscode.ThemeIcon("go-to-file"), tooltip: "Show in the paper" };

interface Choice {
  id: string;
  key: string | null;
  title: string;
  byline: string;
  remark: string | null;
  spans: { text: string; place: string; location: Location | null }[];
}

interface Item extends vscode.QuickPickItem {
  choice: Choice;
}

interface Place {
  uri: string;
  position: Position;
}

/** A list to choose from, for the place where the cursor was when it opened. */
interface List {
  picker: vscode.QuickPick<Item>;
  place: Place;
  fill: (choices: () => Promise<Choice[]>) => Promise<void>;
}

export class Finder {
  constructor(private readonly server: LanguageClient) {}

  search(): void {
    const { picker, place, fill } = this.open("Search your bibliography and the graph");
    let typing = new vscode.CancellationTokenSource();
    picker.onDidChangeValue((query) => {
      typing.cancel();
      const { token } = (typing = new vscode.CancellationTokenSource());
      const ask = (): Promise<Choice[]> => this.server.sendRequest("citance/search", { uri: place.uri, query }, token);
      setTimeout(() => token.isCancellationRequested || void fill(ask), PAUSE_MS);
    });
  }

  related(): Promise<void> {
    const { place, fill } = this.open("Related work that is not cited");
    return fill(() => this.server.sendRequest("citance/related", { uri: place.uri }));
  }

  citation(): Promise<void> {
    const { place, fill } = this.open("Works for this sentence");
    return fill(async () => {
      const request = { command: FIND_COMMAND, arguments: [{ ...place, preview: true }] };
      const found = await this.server.sendRequest<Place & { choices: Choice[] }>("workspace/executeCommand", request);
      place.position = found.position;
      return found.choices;
    });
  }

  private open(placeholder: string): List {
    const editor = vscode.window.activeTextEditor;
    if (!editor) {
      throw new Error("Open a manuscript first.");
    }
    const { document, selection } = editor;
    const { textDocument, position } = this.server.code2ProtocolConverter.asTextDocumentPositionParams(
      document,
      selection.active,
    );
    const [place, version] = [{ uri: textDocument.uri, position }, document.version];
    const picker = Object.assign(vscode.window.createQuickPick<Item>(), { placeholder });
    picker.onDidHide(() => picker.dispose());
    picker.onDidTriggerItemButton(({ item }) => quoted(item.choice).slice(0, 1).map(openSpan));
    picker.onDidAccept(async () => {
      const [chosen] = picker.selectedItems;
      picker.hide();
      if (document.version !== version) {
        await vscode.window.showErrorMessage("The file has changed meanwhile; ask again.");
      } else if (chosen) {
        await vscode.commands.executeCommand("citance.cite", { ...place, id: chosen.choice.id });
      }
    });
    let turns = 0;
    const fill = async (choices: () => Promise<Choice[]>): Promise<void> => {
      const turn = ++turns;
      picker.busy = true;
      const outcome = await choices().then(
        (found) => ({ items: found.map(item), title: found.length > 0 ? undefined : "Nothing was found" }),
        (error: Error) => ({ items: [], title: error.message }),
      );
      if (turn === turns) {
        Object.assign(picker, outcome, { busy: false });
      }
    };
    picker.show();
    return { picker, place, fill };
  }
}

function quoted({ spans }: Choice): Location[] {
  return spans.flatMap(({ location }) => location ?? []);
}

function item(choice: Choice): Item {
  const [quote] = choice.spans;
  return {
    choice,
    label: inert(choice.title),
    description: inert([choice.key ?? "new entry", choice.byline, quote && choice.remark].filter(Boolean).join(" · ")),
    detail: inert(quote ? `“${quote.text}” ${quote.place}` : (choice.remark ?? "")),
    buttons: quoted(choice).length > 0 ? [SHOW] : [],
    alwaysShow: true,
  };
}
