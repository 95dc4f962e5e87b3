/** Text for a label, in which VS Code would read `$(name)` as an icon. */
export function inert(text: string): string {
  return text.replaceAll("$(", "\\$(");
}
