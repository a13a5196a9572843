import type { EditorView } from "@codemirror/view";
import { useSignal } from "@preact/signals";
import type { VNode } from "preact";
import { useEffect } from "preact/hooks";
import { run, type Finding } from "../commands";
import { applyFix, underline } from "../editor/assist";
import { Editor } from "../editor/editor";
import { ask, reasonOf, type CallOptions } from "../engine";
import { openSave, replacing } from "../game";
import { Job, useQuery } from "../hooks";
import { Fault, FileButton, JobStatus, Select, type ViewProps } from "../parts/controls";
import { DeleteDialog, NewFileDialog, RenameDialog, ShareDialog } from "../parts/dialogs";
import { MessageView } from "../parts/message";
import { FindingView } from "../parts/output";
import { TableDialog } from "../parts/paste";
import { download, downloadAll, endings, openFiles } from "../share";
import { choose, files, games, isRules, layer, notice, openFile, project, setFile, tab } from "../workspace";

const job = new Job<Finding>();
layer.subscribe(() => job.clear());

async function runTests(options: CallOptions): Promise<Finding> {
  const rules = project.value;
  return { ...(await ask("test", rules, options)), rules };
}

async function format(file: string): Promise<void> {
  const before = files.value[file];
  try {
    const formatted = await ask("format", { ...project.value, file });
    if (files.value[file] === before) setFile(file, formatted);
  } catch (error) {
    notice.value = { text: `Mend this before formatting: ${reasonOf(error)}`, isError: true };
  }
}

function playSave(file: string): void {
  void replacing(() => openSave(files.value[file] ?? ""));
  tab.value = "Play";
}

export function Write({ overview }: ViewProps): VNode {
  const file = openFile.value;
  const view = useSignal<EditorView | undefined>(undefined);
  const dialog = useSignal<"" | "new" | "table" | "share" | "rename" | "delete">("");
  const close = (): void => {
    dialog.value = "";
  };
  return (
    <div class="page desk">
      <FileList onNew={() => (dialog.value = "new")} />
      {file ? (
        <>
          <section class="card sheet-of-text">
            <div class="row toolbar">
              <h1 class="grow">{file}</h1>
              {isRules(file) && <button onClick={() => void format(file)}>Format</button>}
              {isRules(file) && <button onClick={() => (dialog.value = "table")}>Paste a table</button>}
              {isRules(file) && <button onClick={() => (dialog.value = "share")}>Share</button>}
              {file.endsWith(".json") && <button onClick={() => playSave(file)}>Open in Play</button>}
              <button onClick={() => download(file, files.value[file] ?? "")}>Download</button>
              <button onClick={() => (dialog.value = "rename")}>Rename</button>
              <button onClick={() => (dialog.value = "delete")}>Delete</button>
            </div>
            <Editor file={file} view={view} />
          </section>
          <div class="stack side">
            {Object.hasOwn(games, layer.value) ? (
              <p class="card hint">None of your rules read this file.</p>
            ) : (
              <>
                <Messages file={file} view={view.value} />
                <Trials overview={overview} />
              </>
            )}
          </div>
        </>
      ) : (
        <section class="card">
          <p class="empty">The games themselves cannot be edited. Start a new file over one, or open one of yours.</p>
        </section>
      )}
      {dialog.value === "new" && <NewFileDialog game={overview?.game} onClose={close} />}
      {dialog.value === "table" && <TableDialog file={file} onClose={close} />}
      {dialog.value === "rename" && <RenameDialog file={file} onClose={close} />}
      {dialog.value === "delete" && <DeleteDialog file={file} onClose={close} />}
      {dialog.value === "share" && <ShareDialog onClose={close} />}
    </div>
  );
}

function FileList({ onNew }: { onNew: () => void }): VNode {
  const names = Object.keys(files.value).sort();
  return (
    <section class="stack files" aria-label="Files">
      <button class="primary" onClick={onNew}>
        New file
      </button>
      <div class="list">
        {names.map((name) => (
          <button key={name} aria-current={name === openFile.value} onClick={() => choose(name)}>
            {name}
          </button>
        ))}
      </div>
      <div class="row even">
        <FileButton
          label="Open files"
          kind="several"
          accept={[...endings, ".zip"].join()}
          onPick={(picked) => void openFiles(picked)}
        />
        <FileButton label="Open a folder" kind="folder" onPick={(picked) => void openFiles(picked)} />
        <button disabled={names.length === 0} onClick={downloadAll}>
          Download all
        </button>
      </div>
    </section>
  );
}

function Messages({ file, view }: { file: string; view?: EditorView }): VNode {
  const typingPauseMs = 150;
  const check = useQuery(
    (options) => ask("check", { ...project.value, file }, options),
    [project.value, file],
    typingPauseMs,
  );
  const messages = check.value ?? [];
  useEffect(() => {
    if (view && !check.isStale) underline(view, file, messages);
  }, [check.value, view]);
  return (
    <section class="card stack" aria-label="Messages" aria-busy={check.isStale}>
      <h2>Messages</h2>
      <Fault text={check.error} />
      {check.value?.length === 0 && <p class="green">✓ Nothing is wrong.</p>}
      {messages.map((message, i) => (
        <MessageView key={i} message={message} isBesideEditor>
          {view &&
            message.place?.file === file &&
            message.edits.map((edit) => (
              <button key={edit.new} disabled={check.isStale} onClick={() => applyFix(view, edit)}>
                {edit.title}
              </button>
            ))}
        </MessageView>
      ))}
    </section>
  );
}

function Trials({ overview }: ViewProps): VNode {
  const picked = useSignal("");
  const traits = overview?.traits.map((trait) => trait.name) ?? [];
  const trait = traits.includes(picked.value) ? picked.value : traits[0];
  return (
    <section class="card stack" aria-label="Trials">
      <h2>Does it work?</h2>
      <button disabled={!overview} onClick={() => void job.start("Testing", runTests)}>
        Run the tests
      </button>
      {trait && (
        <div class="row">
          <Select
            class="grow"
            label="Trait"
            options={traits.map((name) => [name, name])}
            chosen={trait}
            onChoose={(name) => (picked.value = name)}
          />
          <button
            title="Play it in fights, to find faults"
            onClick={() => void job.start("Trying", (options) => run(`:try ${trait}`, options))}
          >
            Try
          </button>
          <button
            title="Find what it is worth"
            onClick={() => void job.start("Appraising", (options) => run(`:appraise -n 500 ${trait}`, options))}
          >
            Appraise
          </button>
        </div>
      )}
      <JobStatus job={job} />
      {job.result.value && job.result.value.rules.files !== files.value && (
        <p class="hint">This is from before your last edit.</p>
      )}
      {job.result.value && <FindingView finding={job.result.value} />}
      {job.result.value && (
        <div class="row">
          <button onClick={() => job.clear()}>Clear</button>
        </div>
      )}
    </section>
  );
}
