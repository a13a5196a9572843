const { LanguageClient } = require("vscode-languageclient/node");

let client;

exports.activate = () => {
  client = new LanguageClient("cowl", "Cowl", { command: "cowl", args: ["lsp"] }, {
    documentSelector: [{ language: "cowl", scheme: "file" }, { language: "cowl", scheme: "untitled" }],
  });
  return client.start();
};

exports.deactivate = () => client?.stop();
