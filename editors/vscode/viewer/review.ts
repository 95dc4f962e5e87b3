// Runs in a webview. It lists the citations, each sentence beside the paper's, and turns keys into requests.

import type { Action, Assessment, Citation, Request } from "../src/reviewing";

declare function acquireVsCodeApi(): { postMessage(request: Request): void };

const GROUPS: Record<Assessment, string> = {
  doubtful: "⚠ Doubtful",
  unclear: "? Unclear",
  "without-text": "∅ Without text",
  pending: "… Still being read",
  unchecked: "– Unchecked",
  backed: "✓ Backed",
  marked: "☑ Marked as checked",
};

const KEYS: [key: string, action: Action, label: string][] = [
  ["Enter", "edit", "Edit"],
  ["o", "paper", "Open the paper"],
  ["p", "pdf", "PDF"],
  ["f", "fix", "Fix"],
  ["m", "mark", "Mark as checked"],
  ["a", "attach", "Attach a PDF"],
  ["w", "web", "Web"],
];

const STEPS: Record<string, number> = { ArrowDown: 1, j: 1, ArrowUp: -1, k: -1, End: Infinity, Home: -Infinity };

const editor = acquireVsCodeApi();
let citations: Citation[] = [];
let current = 0;

function element(tag: string, className: string, ...children: (Node | string)[]): HTMLElement {
  const made = Object.assign(document.createElement(tag), { className });
  made.append(...children);
  return made;
}

function row({ key, sentence, verdict, remarks, work, quotes }: Citation, at: number): HTMLElement {
  const own = element("div", "", element("code", "", key), element("p", "", sentence));
  const theirs = element(
    "div",
    "",
    element("p", "quiet", work ? `${work.title} · ${work.byline}` : ""),
    element("strong", "", verdict ?? ""),
    ...quotes.map(({ text, place }) => element("blockquote", "", `${text} `, element("span", "quiet", place))),
    ...remarks.map((remark) => element("p", "remark", remark)),
  );
  return Object.assign(element("article", "", own, theirs), { id: `at-${at}`, role: "option", onclick: () => go(at) });
}

function group([assessment, name]: [string, string]): HTMLElement[] {
  const rows = citations.flatMap((citation, at) => (citation.assessment === assessment ? [row(citation, at)] : []));
  const label = `${name} (${rows.length})`;
  const section = element("section", assessment, element("h2", "", label), ...rows);
  return rows.length > 0 ? [Object.assign(section, { role: "group", ariaLabel: label })] : [];
}

function select(at: number): void {
  current = Math.max(0, Math.min(at, citations.length - 1));
  list.querySelector("[aria-selected=true]")?.removeAttribute("aria-selected");
  list.setAttribute("aria-activedescendant", `at-${current}`);
  document.getElementById(`at-${current}`)?.setAttribute("aria-selected", "true");
}

function go(at: number): void {
  select(at);
  document.getElementById(`at-${current}`)?.scrollIntoView({ block: "nearest" });
  ask("show");
}

function ask(action: Action): void {
  const citation = citations[current];
  if (citation) {
    editor.postMessage({ action, citation });
  }
}

/** The choice stays with its citation. Once that has been settled, it goes to the one that has taken its place. */
function show(now: Citation[]): void {
  const was = citations[current];
  const isSame = ({ key, sentence, assessment }: Citation): boolean =>
    key === was?.key && sentence === was.sentence && (assessment === was.assessment || was.assessment === "pending");
  const at = now[current] && isSame(now[current]!) ? current : now.findIndex(isSame);
  citations = now;
  list.replaceChildren(...(now.length > 0 ? Object.entries(GROUPS).flatMap(group) : ["Nothing is cited yet."]));
  select(at < 0 || (current === 0 && was?.assessment === "pending") ? current : at);
}

const list = Object.assign(element("main", ""), { role: "listbox", ariaLabel: "Citations", tabIndex: 0 });
const buttons = KEYS.map(([key, action, label]) =>
  Object.assign(element("button", "", element("kbd", "", key), ` ${label}`), { onclick: () => ask(action) }),
);
document.body.append(list, element("footer", "", element("span", "", element("kbd", "", "↑↓"), " Step"), ...buttons));

list.addEventListener("keydown", (event) => {
  const [step, [, action] = []] = [STEPS[event.key], KEYS.find(([key]) => key === event.key)];
  if (event.ctrlKey || event.metaKey || event.altKey || !(step ?? action)) {
    return;
  }
  event.preventDefault();
  return action ? ask(action) : go(current + step!);
});
window.addEventListener("message", ({ data }: MessageEvent<Citation[]>) => show(data));
window.addEventListener("focus", () => list.focus());
if (document.hasFocus()) {
  list.focus();
}
editor.postMessage("ready");
