import { indentWithTab } from "@codemirror/commands";
import { EditorState } from "@codemirror/state";
import { EditorView, keymap } from "@codemirror/view";
import type { Signal } from "@preact/signals";
import { basicSetup } from "codemirror";
import type { VNode } from "preact";
import { useLayoutEffect, useRef } from "preact/hooks";
import { files, isRules, setFile, wantedPlace } from "../workspace";
import { assistance } from "./assist";
import { cowlLanguage } from "./language";

/** Each file's cursor and undo history, while it is out of view. */
const states = new Map<string, EditorState>();

/**
 * Takes several lines that come as one keystroke, as from dictation or a phone's clipboard. Left to read those back
 * from the page, CodeMirror 6.44 drops a line break at the top of the part that it has drawn.
 */
const linesTypedAtOnce = EditorView.domEventHandlers({
  beforeinput({ inputType, data }, view) {
    if (inputType !== "insertText" || !data?.includes("\n")) return false;
    view.dispatch(view.state.replaceSelection(data), { userEvent: "input.paste", scrollIntoView: true });
    return true;
  },
});

function newState(file: string, doc: string): EditorState {
  return EditorState.create({
    doc,
    extensions: [
      basicSetup,
      keymap.of([indentWithTab]),
      linesTypedAtOnce,
      EditorView.lineWrapping,
      EditorView.contentAttributes.of({ "aria-label": "Text of the file" }),
      EditorView.updateListener.of((update) => {
        if (!update.docChanged) return;
        const text = update.state.doc.toString();
        if (text !== files.peek()[file]) setFile(file, text);
      }),
      isRules(file) ? [cowlLanguage, assistance(file)] : [],
    ],
  });
}

/** Takes in a change that was made outside the editor, as an edit that can be undone. */
function catchUp(view: EditorView, text: string): void {
  const old = view.state.doc.toString();
  if (old === text) return;
  let from = 0;
  while (old[from] === text[from]) from++;
  view.dispatch({ changes: { from, to: old.length, insert: text.slice(from) } });
}

export function Editor({ file, view }: { file: string; view: Signal<EditorView | undefined> }): VNode {
  const parent = useRef<HTMLDivElement>(null);
  const text = files.value[file] ?? "";
  useLayoutEffect(() => {
    const opened = new EditorView({
      state: states.get(file) ?? newState(file, text),
      parent: parent.current ?? undefined,
    });
    view.value = opened;
    return () => {
      states.set(file, opened.state);
      opened.destroy();
    };
  }, [file]);
  useLayoutEffect(() => {
    const opened = view.peek();
    if (opened) catchUp(opened, text);
  }, [file, text]);
  useLayoutEffect(() => {
    const opened = view.peek();
    const place = wantedPlace.value;
    if (!opened || place?.file !== file) return;
    wantedPlace.value = undefined;
    const { doc } = opened.state;
    const anchor = Math.min(place.from ?? doc.line(Math.min(place.line, doc.lines)).from, doc.length);
    opened.dispatch({ selection: { anchor }, effects: EditorView.scrollIntoView(anchor, { y: "center" }) });
    opened.focus();
  }, [file, wantedPlace.value]);
  return <div ref={parent} class="editor" />;
}
