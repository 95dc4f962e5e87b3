// What the extension and the review's page tell each other.

export type Assessment = "doubtful" | "unclear" | "without-text" | "pending" | "unchecked" | "backed" | "marked";

export interface Citation {
  key: string;
  location: { uri: string; range: Record<"start" | "end", { line: number; character: number }> };
  sentence: string;
  assessment: Assessment;
  verdict: string | null;
  remarks: string[];
  work: { title: string; byline: string; state: string; link: string } | null;
  quotes: { text: string; place: string }[];
}

export type Action = "show" | "edit" | "paper" | "pdf" | "fix" | "mark" | "attach" | "web";

export type Request = "ready" | { action: Action; citation: Citation };
