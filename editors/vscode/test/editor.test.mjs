// An author's hour with the packaged extension, which VSIX names. Each test goes on from the one before.

import assert from "node:assert/strict";
import { readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { after, before, test } from "node:test";

import { Editor } from "./editor.mjs";

const editor = new Editor();
const find = (selector, hasText) => editor.page.locator(selector, { hasText }).first();
const press = (keys) => editor.page.keyboard.press(keys);
const status = (text) => find(".statusbar-item", text).waitFor();
const terminal = (text) => find(".terminal-wrapper.active .xterm-rows", text).waitFor();

async function saved() {
  await press("Control+S");
  await find(".tab.active.dirty").waitFor({ state: "detached" });
  return readFileSync(join(editor.project, "latex/paper.tex"), "utf8");
}

async function printPaper(name, title) {
  const filler = "<p>We weighed each of the twelve mats on the depot at noon on every single day of July.</p>".repeat(
    8,
  );
  const printer = await editor.browser.newPage();
  await printer.setContent(`<h1>${title}</h1><p>Ina Vale</p><h2>1 Method</h2>${filler}
    <h2 style="break-before: page">2 Results</h2><p>A saturated mat dries within three days of full summer sun.</p>${filler}`);
  await printer.pdf({ path: join(editor.project, name), margin: { top: "1in", left: "1in" } });
  await printer.close();
}

before(async () => {
  assert.ok(process.env.VSIX, "VSIX must name the packaged extension");
  await editor.start(process.env.VSIX);
  await editor.pick("paper.tex", "paper.tex");
});
after(() => editor.stop());

test("the carried server runs, and not the one that the workspace names", () =>
  status("5/6 citations have text · CPU"));

test("the side view lists each work with its state and its citances", async () => {
  await find(".statusbar-item", "5/6").click();
  await find("[role=treeitem]", /amsel2018abstract/).waitFor();
  await find("[role=treeitem]", /handbook2015missing/).waitFor();
  await find("[role=treeitem]", /vale2019full text/)
    .locator(".monaco-tl-twistie")
    .click();
  await find("[role=treeitem]", "Moss mats retain more").click();
  await status("Ln 14");
});

test("a hover quotes, and its link opens the paper beside with the span highlighted", async () => {
  await editor.shown("vale2019").hover();
  await find(".monaco-hover blockquote", "retained 62% of summer rainfall").waitFor();
  await editor.photograph("hover");
  await find(".monaco-hover a", "§3 Results").click();
  const paper = editor.page.locator(".editor-group-container").nth(1);
  const highlight = await paper.locator("[class*=TextEditorDecorationType]").first().boundingBox();
  const sentence = await paper.locator(".view-line", { hasText: /The.moss.mats.retained/ }).boundingBox();
  assert.ok(Math.abs(highlight.y - sentence.y) < sentence.height / 2);
  await editor.photograph("paper");
  await editor.command("View: Close Editors in Other Groups");
});

test("a mistyped key is an error, which a quick fix mends", async () => {
  const original = await saved();
  await editor.shown("amsel2018").dblclick();
  await editor.page.keyboard.insertText("amsel2081");
  await press("Escape");
  await find(".squiggly-error").waitFor();
  const showFixes = () => press("Escape").then(() => press("Control+."));
  await editor.insist(showFixes, find(".action-widget .monaco-list-row", "Change to amsel2018"));
  await editor.photograph("fix");
  await press("Enter");
  await find(".squiggly-error").waitFor({ state: "detached" });
  assert.equal(await saved(), original);
});

test("a draft is shown as a diff, applied when accepted, and undone in one step", async () => {
  const original = await saved();
  await editor.command("Citance: Draft Abstract");
  await find(".monaco-diff-editor .line-insert").waitFor();
  assert.equal(await editor.page.locator(".tab.dirty").count(), 0);
  await editor.photograph("draft");
  await find(".notification-list-item .monaco-button", "Accept").click();
  await find(".tab.active.dirty").waitFor();
  await find(".tab", "Draft abstract").waitFor({ state: "detached" });
  assert.match(await saved(), /\\begin\{abstract\}\n[^\\]*controller/);
  await press("Control+Z");
  await find(".tab.active.dirty").waitFor();
  assert.equal(await saved(), original);
});

test("the code action shows the same diff, which can be discarded", async () => {
  await editor.command("Source Action...");
  await find(".action-widget .monaco-list-row", "Draft abstract").waitFor();
  await press("Enter");
  await find(".notification-list-item .monaco-button", "Discard").click();
  await find(".tab", "Draft abstract").waitFor({ state: "detached" });
  assert.equal(await editor.page.locator(".tab.dirty").count(), 0);
});

test("the search box cites the chosen work at the cursor, and one undo takes that back", async () => {
  const original = await saved();
  await editor.pick(":14:1", "Go to line");
  await editor.command("Citance: Search and Cite");
  await editor.page.getByPlaceholder("Search your bibliography").fill("forecast storms");
  await find(".quick-input-list .monaco-list-row", /lindqvist2020.*ahead of forecast storms/).waitFor();
  await editor.photograph("search");
  await press("Enter");
  await find(".tab.active.dirty").waitFor();
  assert.match(await saved(), /retain \\citep\{lindqvist2020\} more/);
  await press("Control+Z");
  await find(".tab.active.dirty").waitFor();
  assert.equal(await saved(), original);
  await editor.command("Citance: Find a Citation");
  await find(".quick-input-list .monaco-list-row", "Colour Photographs").waitFor();
  await press("Escape");
});

test("an imported retraction shows in the status item and in the check", async () => {
  const note = { paper_id: "invented-amsel-2018", notices: [{ kind: "retraction" }] };
  writeFileSync(join(editor.project, "more.jsonl"), JSON.stringify(note));
  await editor.command("Citance: Import SSN");
  await editor.choose("more.jsonl");
  await status("5/6 citations have text · 1 retracted");
  await editor.command("Citance: Check References");
  await terminal("1 error");
  await editor.photograph("check");
});

test("the doctor, the sync and a restart work", async () => {
  await editor.command("Citance: Doctor");
  await terminal(/provider\s+cpu/);
  // The sync must not leave this machine. A check that fails shows the options that the program gets.
  await editor.command("Citance: Check References");
  await terminal("--offline");
  await editor.command("Citance: Sync");
  await find(".notification-list-item", "Of 5 cited works").waitFor();
  await editor.command("Citance: Restart Server");
  await editor.pick("paper.md:24", "paper.md");
  await find(".squiggly-error").waitFor();
});

test("the report is written and shown", async () => {
  await editor.command("Citance: Write Report");
  await editor.choose("report.html");
  await find(".tab", "References").waitFor();
  assert.match(readFileSync(join(editor.project, "report.html"), "utf8"), /has been retracted/);
  const page = editor.page.frameLocator("iframe.webview").frameLocator("#active-frame");
  await page.locator("h1", { hasText: "Watering Moss" }).waitFor();
  await editor.photograph("report");
});

test("a quote from a PDF opens it at the page, with the sentence highlighted", async () => {
  await editor.command("View: Close All Editors");
  await printPaper("drying.pdf", "Drying Rates of Invented Moss");
  const entry = "@misc{drying, title = {Drying Rates of Invented Moss}, author = {Ina Vale}, file = {drying.pdf}}";
  writeFileSync(join(editor.project, "own.bib"), entry);
  const note = "---\nbibliography: own.bib\n---\n\nA saturated mat dries in three days of sun [@drying].\n";
  writeFileSync(join(editor.project, "note.md"), note);
  await editor.pick(join(editor.project, "note.md"), "note.md");
  await status("1/1");
  await editor.shown("drying").hover();
  await find(".monaco-hover a", "in the PDF").click();
  const viewer = editor.page.frameLocator("iframe.webview").last().frameLocator("#active-frame");
  const page = viewer.getByLabel("Page 2");
  await page.locator("canvas.drawn").waitFor();
  await editor.page.mouse.move(0, 0);
  await editor.photograph("pdf");
  const inked = await page.evaluate((sheet) => {
    const [mark, canvas] = [sheet.querySelector("mark"), sheet.querySelector("canvas")];
    const area = [mark.offsetLeft, mark.offsetTop, mark.offsetWidth, mark.offsetHeight];
    const { data } = canvas.getContext("2d").getImageData(...area.map((it) => (it * canvas.width) / sheet.offsetWidth));
    return data.filter((value) => value < 128).length / data.length;
  });
  assert.ok(inked > 0.05, `the highlight is on a blank part of the page: ${inked}`);
});

test("the status bar leads from no text to a library, and a work that it lacks gets its PDF", async () => {
  await editor.command("View: Close All Editors");
  await printPaper("shelf/1.pdf", "Weighing Invented Moss Mats at Noon");
  await printPaper("tides.pdf", "Tidal Power in Invented Estuaries");
  const entries = `@misc{mats, title = {Weighing Invented Moss Mats at Noon}, author = {Ina Vale}, year = 2019}
    @misc{tides, title = {Tidal Power in Invented Estuaries}, author = {Bo Reid}, year = 2001}`;
  writeFileSync(join(editor.project, "more.bib"), entries);
  const text = `---\nbibliography: more.bib\n---\n\nA saturated mat dries in three days of sun [@mats].\n
Reid et al. [@mats] found that a saturated mat dries in the sun.\n
Vale [@tides] found that a saturated mat dries within days.\n`;
  writeFileSync(join(editor.project, "draft.md"), text);
  await editor.pick(join(editor.project, "draft.md"), "draft.md");
  await status("0/3 citations have text");
  await find(".statusbar-item", "Point Citance at your PDFs").click();
  await editor.choose("shelf/");
  await status("2/3 citations have text");
  await editor.command("Citance: Works Without Text");
  await find(".quick-input-list .monaco-list-row", /Tidal Power.*cited once.*https:/).waitFor();
  await press("Enter");
  await editor.choose("tides.pdf");
  await status("3/3 citations have text");
  await status("Download the model");
});

test("the review is done by keyboard alone, and can be read in light and dark", async () => {
  await editor.command("Citance: Review Citations");
  const review = editor.page.frameLocator("iframe.webview").last().frameLocator("#active-frame");
  const choice = (text) => review.locator("main:focus [aria-selected]", { hasText: text });
  const chosen = (text) => choice(text).waitFor();
  await review.getByRole("group", { name: "Doubtful (2)" }).waitFor();
  await chosen(/Reid et al.*A saturated mat dries within three days/);
  await editor.inEachTheme(async (theme) => {
    await review.locator(`body.vscode-${theme}`).waitFor();
    const colour = await review
      .locator("blockquote")
      .first()
      .evaluate((it) => globalThis.getComputedStyle(it).color);
    assert.equal(Number(colour.match(/\d+/)[0]) > 128, theme === "dark", colour);
  });
  await editor.photograph("review");
  await press("ArrowDown");
  await chosen("Vale");
  await status("Ln 9");
  await press("f");
  await find(".quick-input-list .monaco-list-row", "mats").waitFor();
  await press("Enter");
  await review.getByRole("group", { name: "Doubtful (1)" }).waitFor();
  await editor.insist(() => press("Home"), choice("Reid et al."));
  await press("m");
  await review.getByRole("group", { name: "Marked as checked (1)" }).waitFor();
  assert.match(readFileSync(join(editor.project, "citance.marks"), "utf8"), /^mats\t/m);
  await press("o");
  await find(".tab", /work.*\.md/).waitFor();
  await press("p");
  await find(".tab", "1.pdf").waitFor();
  await editor.insist(() => press("Enter"), find(".monaco-editor.focused", "bibliography"));
});
