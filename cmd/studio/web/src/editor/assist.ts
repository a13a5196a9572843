// Connects the editor to the engine's messages, completion and hover.
import { autocompletion, type CompletionContext, type CompletionResult } from "@codemirror/autocomplete";
import { lintGutter, setDiagnostics, type Diagnostic } from "@codemirror/lint";
import type { Extension } from "@codemirror/state";
import { hoverTooltip, type EditorView, type Tooltip } from "@codemirror/view";
import { ask } from "../engine";
import type { Message, Replacement } from "../protocol";
import { project } from "../workspace";

/** CodeMirror's icon for each assist.Kind. */
const icons = ["keyword", "property", "function", "constant", "variable"];

export function assistance(file: string): Extension {
  const complete = async (context: CompletionContext): Promise<CompletionResult | null> => {
    if (!context.explicit && !context.matchBefore(/[A-Za-z_.]\w*/)) return null;
    const { start, candidates } = await ask("complete", { ...project.value, file, offset: context.pos });
    const options = candidates.map(({ text, kind, detail, about }) => ({
      label: text,
      type: icons[kind],
      detail,
      info: about || undefined,
    }));
    return { from: start, options, validFor: /^\w*$/ };
  };
  const explain = async (_: EditorView, offset: number): Promise<Tooltip | null> => {
    const hover = await ask("hover", { ...project.value, file, offset });
    if (hover.subjects.length === 0) return null;
    const dom = document.createElement("div");
    dom.className = "hover";
    const add = (tag: string, text: string): void => {
      if (text) dom.appendChild(document.createElement(tag)).textContent = text;
    };
    for (const subject of hover.subjects) {
      add("pre", subject.code);
      add("p", subject.about);
      add("p", subject.total);
    }
    for (const price of hover.prices) add("p", price);
    return { pos: hover.start, end: hover.end, above: true, create: () => ({ dom }) };
  };
  return [autocompletion({ override: [complete] }), hoverTooltip(explain), lintGutter()];
}

/** Makes a fix, unless the text has changed under it. */
export function applyFix(view: EditorView, edit: Replacement): void {
  const to = edit.from + edit.old.length;
  if (view.state.sliceDoc(edit.from, to) !== edit.old) return;
  view.dispatch({ changes: { from: edit.from, to, insert: edit.new } });
  view.focus();
}

export function underline(view: EditorView, file: string, messages: Message[]): void {
  const end = view.state.doc.length;
  const diagnostics = messages.flatMap(({ place, warning, text, fix, edits }): Diagnostic[] => {
    if (place?.file !== file) return [];
    const actions = edits.map((edit) => ({ name: edit.title, apply: () => applyFix(view, edit) }));
    const message = [text, fix].filter(Boolean).join("\n");
    const severity = warning ? "warning" : "error";
    return [{ from: Math.min(place.from, end), to: Math.min(place.to, end), severity, message, actions }];
  });
  view.dispatch(setDiagnostics(view.state, diagnostics));
}
