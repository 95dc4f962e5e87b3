import * as vscode from "vscode";
import { LanguageClient, type LanguageClientOptions } from "vscode-languageclient/node";

import { registerCommands } from "./commands";
import { Drafts, DRAFT_COMMAND } from "./drafts";
import { FIND_COMMAND, Finder } from "./find";
import { OPEN_PDF, type PdfPlace, PdfViewer } from "./pdf";
import { Program } from "./program";
import { Review } from "./review";
import { onceRead, openSpan, OPEN_SPAN, withSpanLinks } from "./spans";
import { Works } from "./works";

const LANGUAGES = ["latex", "tex", "rsweave", "bibtex", "markdown", "quarto", "rmd"];
const DOCUMENTS = ["file", "untitled"].flatMap((scheme) => LANGUAGES.map((language) => ({ scheme, language })));

let client: LanguageClient | undefined;

export async function activate(context: vscode.ExtensionContext): Promise<void> {
  const program = new Program(context.extensionUri);
  const options: LanguageClientOptions = {
    documentSelector: DOCUMENTS,
    synchronize: { configurationSection: "citance" },
    initializationOptions: () => ({ features: vscode.workspace.getConfiguration("citance").get("features") }),
    middleware: {
      provideHover: async (document, position, token, next) =>
        withSpanLinks(server, document, position, await onceRead(() => next(document, position, token), token)),
      executeCommand: (command, values, next): unknown => {
        if (command === FIND_COMMAND) {
          return finder.citation();
        }
        return command === DRAFT_COMMAND ? drafts.preview(values[0] as object) : next(command, values);
      },
    },
  };
  const server = (client = new LanguageClient("citance", "Citance", () => program.serve(), options));
  const [drafts, works]: [Drafts, Works] = [new Drafts(server), new Works(server, DOCUMENTS)];
  const finder: Finder = new Finder(server);
  const viewer = new PdfViewer(context.extensionUri);
  context.subscriptions.push(
    viewer,
    vscode.commands.registerCommand(OPEN_PDF, (place: PdfPlace) => viewer.open(place)),
    drafts,
    works,
    new Review(server, works, context.extensionUri),
    vscode.commands.registerCommand(OPEN_SPAN, openSpan),
    ...registerCommands(server, program, drafts, works, finder),
    vscode.workspace.onDidChangeConfiguration(async (change) => {
      if (change.affectsConfiguration("citance.path") || change.affectsConfiguration("citance.arguments")) {
        await vscode.commands.executeCommand("citance.restart");
      }
    }),
  );
  // The client shows why it could not start. The commands must still work, to try again or to run the doctor.
  await server.start().catch(() => undefined);
}

export async function deactivate(): Promise<void> {
  await client?.dispose();
}
