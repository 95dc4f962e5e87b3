import { type ChildProcess, execFile, spawn } from "node:child_process";
import { once } from "node:events";
import { homedir } from "node:os";
import * as vscode from "vscode";

/** The `citance` executable. Only the user's own settings can choose it, since theirs is the scope "machine". */
export class Program {
  constructor(private readonly extension: vscode.Uri) {}

  async serve(): Promise<ChildProcess> {
    // Not in the workspace, where a name that is not a path could find a stranger's program.
    const process = spawn(...this.command(["lsp"]), { cwd: homedir() });
    await once(process, "spawn");
    return process;
  }

  /** Runs it in a terminal, and waits for its end. */
  async show(name: string, values: string[], cwd: string): Promise<void> {
    const execution = new vscode.ProcessExecution(...this.command(values), { cwd });
    const scope = vscode.workspace.workspaceFolders ? vscode.TaskScope.Workspace : vscode.TaskScope.Global;
    const task = new vscode.Task({ type: "citance" }, scope, name, "citance", execution, []);
    task.presentationOptions = { clear: true, showReuseMessage: false };
    const running = await vscode.tasks.executeTask(task);
    await new Promise<void>((resolve) => {
      const listener = vscode.tasks.onDidEndTask((ended) => {
        if (ended.execution === running) {
          listener.dispose();
          resolve();
        }
      });
    });
  }

  /** What it prints. Findings that fail are no failure here. */
  output(values: string[], cwd: string): Promise<string> {
    return new Promise((resolve, reject) =>
      execFile(...this.command(values), { cwd, maxBuffer: Infinity }, (error, printed, logged) =>
        error && error.code !== 1 ? reject(new Error(logged || error.message)) : resolve(printed),
      ),
    );
  }

  private command(values: string[]): [string, string[]] {
    const settings = vscode.workspace.getConfiguration("citance");
    const name = process.platform === "win32" ? "citance.exe" : "citance";
    const path = settings.get("path", "") || vscode.Uri.joinPath(this.extension, "server", name).fsPath;
    return [path, [...settings.get<string[]>("arguments", []), ...values]];
  }
}
