// An error or a warning, with its place and its fix.
import type { ComponentChildren, VNode } from "preact";
import type { Location, Message, Span } from "../protocol";
import { has, openFile, showInEditor } from "../workspace";

interface Props {
  message: Message;
  /** Leaves out the lines of the open file, since the editor has them in view. */
  isBesideEditor?: boolean;
  showSpans?: (spans: Span[]) => ComponentChildren;
  children?: ComponentChildren;
}

export function MessageView({ message, isBesideEditor, showSpans, children }: Props): VNode {
  const { place, notes } = message;
  const isInView = isBesideEditor && place?.file === openFile.value;
  return (
    <div class={message.warning ? "message warning" : "message"}>
      <p>
        <b>{message.warning ? "Warning:" : "Error:"}</b> {message.text}
      </p>
      {place && !isInView && !isBuiltIn(place) && <Excerpt place={place} />}
      {message.fix && <p class="fix">{message.fix}</p>}
      {notes.map((note, i) => (
        <p key={i} class="hint">
          {showSpans?.(note.spans) ?? note.spans.map((span) => span.text)}{" "}
          {note.place && !isTyped(note.place) && <PlaceLink place={note.place} />}
        </p>
      ))}
      <div class="row">
        {children}
        {place && !isTyped(place) && <PlaceLink place={place} />}
      </div>
    </div>
  );
}

/** What is typed in a form has a name with no ending. */
function isTyped(place: Location): boolean {
  return !place.isOwn && !place.file.includes(".");
}

function isBuiltIn(place: Location): boolean {
  return !place.isOwn && !isTyped(place);
}

function Excerpt({ place }: { place: Location }): VNode {
  return (
    <pre class="excerpt">
      {place.before}
      <mark>{place.word || " "}</mark>
      {place.after}
    </pre>
  );
}

/** Names a line of the rules. One of the user's own opens in the editor. */
export function PlaceLink({ place }: { place: { file: string; line: number; from?: number } }): VNode {
  const { file, line } = place;
  if (!has(file)) return <span class="place">{`${file}, line ${line}`}</span>;
  return (
    <button type="button" class="link place" onClick={() => showInEditor(place)}>
      {file === openFile.value ? `Line ${line}` : `${file}, line ${line}`}
    </button>
  );
}
