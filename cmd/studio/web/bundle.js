// Prints one entry of src as a single minified text, for the Go tool in the folder above to put in the page.
import { build } from "esbuild";

await build({
  entryPoints: [process.argv[2]],
  bundle: true,
  minify: true,
  format: "iife",
  target: ["chrome111", "firefox115", "safari16.4"],
  loader: { ".cowl": "text", ".wasm": "binary" },
  legalComments: "eof",
  logOverride: { "empty-import-meta": "silent" }, // the decoder has a way to fetch itself, which is not used
  logLevel: "warning",
});
