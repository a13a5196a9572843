import { render } from "preact";
import { App } from "./app";
import { openLink } from "./share";

openLink();
addEventListener("hashchange", openLink);

const root = document.getElementById("app");
if (root) {
  root.replaceChildren();
  render(<App />, root);
}
