// A real VS Code (code-server) on loopback, with the packaged extension, and a browser to work it with.

import { execFileSync, spawn } from "node:child_process";
import { once } from "node:events";
import { cpSync, mkdirSync, mkdtempSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { dirname, join, resolve } from "node:path";
import { createInterface } from "node:readline";
import { chromium } from "playwright-core";

export const REPOSITORY = join(import.meta.dirname, "../../..");
const SWITCHES = "telemetry update-check workspace-trust proxy getting-started-override".split(" ");

const SETTINGS = {
  "window.autoDetectColorScheme": true,
  "workbench.startupEditor": "none",
  "workbench.secondarySideBar.defaultVisibility": "hidden",
  "chat.disableAIFeatures": true,
  "editor.minimap.enabled": false,
  "files.autoSave": "off",
  "terminal.integrated.gpuAcceleration": "off",
};

function writeJson(path, value) {
  mkdirSync(dirname(path), { recursive: true });
  writeFileSync(path, JSON.stringify(value));
}

export class Editor {
  home = mkdtempSync(join(tmpdir(), "citance-"));
  project = join(this.home, "moss thèse");

  /** Starts with an empty home folder, in a copy of the examples that tries to choose the executable. */
  async start(vsix) {
    cpSync(join(REPOSITORY, "examples"), this.project, { recursive: true, filter: (path) => !path.endsWith("ci") });
    writeJson(join(this.project, ".vscode/settings.json"), { "citance.path": "/bin/false" });
    writeJson(join(this.home, ".local/share/code-server/User/settings.json"), SETTINGS);
    // Served to a browser, VS Code takes the settings that a workspace cannot set from here.
    writeJson(join(this.home, ".local/share/code-server/Machine/settings.json"), {
      "citance.arguments": ["--offline"],
    });
    const env = { PATH: process.env.PATH, HOME: this.home, EXTENSIONS_GALLERY: "{}" };
    const extensions = `--extensions-dir=${join(this.home, "extensions")}`;
    execFileSync("code-server", [extensions, "--install-extension", resolve(vsix)], { env });
    const options = [
      extensions,
      "--bind-addr=127.0.0.1:0",
      "--auth=none",
      ...SWITCHES.map((name) => `--disable-${name}`),
    ];
    this.server = spawn("code-server", options, { env, detached: true, stdio: ["ignore", "pipe", "inherit"] });
    let address;
    for await (const line of createInterface(this.server.stdout)) {
      if ((address = line.match(/listening on (http:\/\/127\.0\.0\.1:\d+)/)?.[1])) {
        break;
      }
    }
    this.server.stdout.resume();
    const executablePath = execFileSync("which", ["chromium"], { encoding: "utf8" }).trim();
    this.browser = await chromium.launch({ executablePath });
    this.page = await this.browser.newPage({ viewport: { width: 1280, height: 720 } });
    this.page.setDefaultTimeout(90_000);
    await this.page.goto(`${address}/?folder=${encodeURIComponent(this.project)}`);
    await this.page.getByRole("treeitem", { name: "references.bib" }).waitFor();
  }

  async stop() {
    await this.browser?.close();
    if (this.server) {
      process.kill(-this.server.pid);
      await once(this.server, "exit");
    }
    rmSync(this.home, { recursive: true, force: true, maxRetries: 5 });
  }

  /** Types into the quick input, and takes the choice that has these words. */
  async pick(typed, choice) {
    await this.page.keyboard.press("F1");
    await this.page.locator(".quick-input-box input").fill(typed);
    await this.page.locator(".quick-input-list .monaco-list-row", { hasText: choice }).first().click();
  }

  command(title) {
    return this.pick(`>${title}`, title);
  }

  /** Repeats an action that the editor drops if it is busy, until what it should bring about has come. */
  async insist(action, outcome, state = "visible") {
    for (let left = 15; ; left--) {
      await action();
      try {
        return await outcome.waitFor({ state, timeout: 5000 });
      } catch (error) {
        if (left === 0) {
          throw error;
        }
      }
    }
  }

  /** Answers a dialog that asks for a file, or for a folder if the name ends in a slash. */
  async choose(name) {
    const input = this.page.locator(".quick-input-box input");
    await this.page.locator(".quick-input-list .monaco-list-row", { hasText: ".." }).first().waitFor();
    const sibling = this.page.locator(".quick-input-list .monaco-list-row", { hasText: "markdown" });
    await this.insist(() => input.fill(resolve(this.project, name)), sibling);
    if (name.endsWith("/")) {
      // The first Enter only goes into a folder.
      await this.insist(() => input.press("Enter"), sibling, "detached");
    }
    await this.insist(() => input.press("Enter"), input, "hidden");
  }

  /** The first place where an editor shows these words. */
  shown(words) {
    return this.page.locator(".view-line span span", { hasText: words }).first();
  }

  async inEachTheme(look) {
    for (const colorScheme of ["dark", "light"]) {
      await this.page.emulateMedia({ colorScheme });
      await this.page.locator(`.monaco-workbench.${colorScheme === "dark" ? "vs-dark" : "vs"}`).waitFor();
      await look(colorScheme);
    }
  }

  /** Saves a picture in each theme, if SCREENSHOTS names a folder for them. */
  async photograph(name) {
    if (process.env.SCREENSHOTS) {
      const path = (theme) => join(process.env.SCREENSHOTS, `${name}-${theme}.png`);
      await this.inEachTheme((theme) => this.page.screenshot({ path: path(theme), animations: "disabled" }));
    }
  }
}
