import type { VNode } from "preact";
import { engineFailure } from "../engine";
import { download, downloadAll } from "../share";
import { storedText, type Trouble } from "../storage";
import { keepBothTabs, notice, replaceUnreadable, trouble } from "../workspace";

const troubles: Record<Trouble, string> = {
  blocked: "This browser will not let the page store anything. Download your work before you close it.",
  full: "The browser's storage is full, so your latest changes are not saved. Download them, or delete a file.",
  unreadable:
    "The work stored here is damaged, or is from a newer Cowl Studio. It is untouched, and nothing new is being saved.",
  "other tab": "Another tab has changed the stored work, so this one has stopped saving.",
};

export function Banners(): VNode {
  const told = notice.value;
  const undo = (): void => {
    notice.value = undefined;
    told?.undo?.();
  };
  const startAfresh = (): void => {
    download("cowl-studio-stored.txt", storedText());
    replaceUnreadable();
  };
  return (
    <>
      {engineFailure.value && (
        <p class="banner error" role="alert">
          {engineFailure.value}
        </p>
      )}
      {trouble.value && (
        <p class="banner error" role="alert">
          <span>{troubles[trouble.value]}</span>
          {trouble.value === "other tab" && <button onClick={keepBothTabs}>Keep both, and save again</button>}
          {trouble.value === "unreadable" && <button onClick={startAfresh}>Download it, and start afresh</button>}
          <button onClick={downloadAll}>Download my files</button>
        </p>
      )}
      {told && (
        <p class={told.isError ? "banner error" : "banner"} role={told.isError ? "alert" : "status"}>
          <span>{told.text}</span>
          {told.undo && <button onClick={undo}>{told.undoLabel ?? "Undo"}</button>}
          <button onClick={() => (notice.value = undefined)}>Dismiss</button>
        </p>
      )}
    </>
  );
}
