import { useSignal } from "@preact/signals";
import type { VNode } from "preact";
import { useMemo } from "preact/hooks";
import { ask } from "../engine";
import { followRenaming } from "../game";
import { useQuery } from "../hooks";
import { openRecipe, recipes, slug } from "../recipes";
import { isUsable, makeLink } from "../share";
import { addFiles, files, freeName, games, isTaken, layer, removeFile, renameFile, useLine } from "../workspace";
import { Dialog, Fault, onSubmit, Select, TextField, words } from "./controls";

interface Closes {
  onClose: () => void;
}

interface NewFileProps extends Closes {
  game?: string;
  /** Offers just the starters that the builder can work on. */
  sheetsOnly?: boolean;
  /** Shows other things to make with the name. */
  alternatives?: (name: string) => VNode;
}

export function NewFileDialog(props: NewFileProps): VNode {
  const name = useSignal("");
  const picked = useSignal("");
  const game = picked.value || props.game || (Object.hasOwn(games, layer.value) ? layer.value : "supers3d6");
  const starters = useQuery(
    (options) =>
      ask("starters", { game: game, name: name.value.trim() || "Untitled", taken: Object.keys(files.value) }, options),
    [game, name.value],
  );
  const offered = starters.value?.filter(
    ({ kind }) => !props.sheetsOnly || ["character", "minion", "mook"].includes(kind),
  );
  const cookbook = useMemo(recipes, []).filter((recipe) => recipe.game === game);
  const addEmpty = (): void => {
    addFiles({ [freeName(`${slug(name.value.trim()) || "untitled"}.cowl`)]: `${useLine(layer.value)}\n\n` });
  };
  const closing = (act: () => void) => () => {
    act();
    props.onClose();
  };
  return (
    <Dialog title={props.sheetsOnly ? "A new sheet" : "A new file"} onClose={props.onClose}>
      <div class="row even">
        <TextField label="Name" text={name} hint="Untitled" />
        <label class="field">
          Game
          <Select options={Object.entries(games)} chosen={game} onChoose={(id) => (picked.value = id)} />
        </label>
      </div>
      {props.alternatives?.(name.value.trim() || "Untitled")}
      <h3>A new file for {games[game]}, from a working example</h3>
      <Fault text={starters.error} />
      <div class="row">
        {offered?.map(({ kind, file, text }) => (
          <button key={kind} disabled={starters.isStale} onClick={closing(() => addFiles({ [file]: text }))}>
            {kind === "ruleset" ? "A game of your own" : words(kind)}
          </button>
        ))}
      </div>
      {!props.sheetsOnly && (
        <>
          <h3>Or with nothing in it</h3>
          <div class="row">
            <button onClick={closing(addEmpty)}>A file over {games[layer.value] ?? layer.value}</button>
          </div>
          <h3>Or from the cookbook</h3>
          <div class="row">
            {cookbook.map((recipe) => (
              <button key={recipe.title} class="chip" onClick={closing(() => openRecipe(recipe))}>
                {recipe.title}
              </button>
            ))}
          </div>
        </>
      )}
    </Dialog>
  );
}

export function RenameDialog({ file, onClose }: Closes & { file: string }): VNode {
  const typed = useSignal(file);
  const ending = file.slice(file.lastIndexOf("."));
  const name = typed.value.trim().endsWith(ending) ? typed.value.trim() : typed.value.trim() + ending;
  let fault = "";
  if (!isUsable(name)) fault = "A name cannot be empty, start with a dot, or hold a backslash.";
  else if (name !== file && isTaken(name)) fault = "That name is taken.";
  const mention = `${file.slice(file.lastIndexOf("/") + 1)}"`;
  const users = Object.keys(files.value).filter((other) => other !== file && files.value[other]?.includes(mention));
  const rename = (): void => {
    renameFile(file, name);
    void followRenaming(file);
    onClose();
  };
  return (
    <Dialog title="Rename the file" onClose={onClose}>
      <form class="stack" onSubmit={onSubmit(rename)}>
        <TextField label="New name" text={typed} />
        {users.length > 0 && <p class="hint">Change the name in {users.join(", ")} too.</p>}
        <Fault text={fault} />
        <button class="primary" disabled={fault !== ""}>
          Rename
        </button>
      </form>
    </Dialog>
  );
}

export function DeleteDialog({ file, onClose }: Closes & { file: string }): VNode {
  const remove = (): void => {
    onClose();
    removeFile(file);
  };
  return (
    <Dialog title={`Delete ${file}?`} onClose={onClose}>
      <p>This browser has the only copy, unless you have downloaded one.</p>
      <div class="row">
        <button onClick={onClose}>Keep it</button>
        <button class="red" onClick={remove}>
          Delete it
        </button>
      </div>
    </Dialog>
  );
}

export function ShareDialog({ onClose }: Closes): VNode {
  const { link, names } = useMemo(makeLink, []);
  const copied = useSignal("");
  const copy = async (): Promise<void> => {
    try {
      await navigator.clipboard.writeText(link);
      copied.value = "Copied.";
    } catch {
      copied.value = "The browser would not copy it. Select the link, and copy it by hand.";
    }
  };
  const isLocal = location.protocol === "file:" || ["127.0.0.1", "localhost"].includes(location.hostname);
  return (
    <Dialog title="Share by link" onClose={onClose}>
      <p>The link itself holds {names.join(", ")}. Nothing is uploaded.</p>
      <label class="field code">
        Link
        <textarea readOnly rows={4} value={link} onFocus={(event) => event.currentTarget.select()} />
      </label>
      {isLocal && (
        <p class="hint">
          This page is on your own machine. A friend needs their own copy, and puts all from the <code>#</code> on after
          its address.
        </p>
      )}
      <div class="row">
        <button class="primary" onClick={() => void copy()}>
          Copy the link
        </button>
        <span role="status">{copied.value}</span>
      </div>
    </Dialog>
  );
}
