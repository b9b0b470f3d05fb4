// Activates the unpacked extension in a stand-in for VS Code, and prints the server that it would start.
const fs = require("node:fs");
const Module = require("node:module");

const anything = new Proxy(function () {}, {
  get: (target, name) => (name === "prototype" ? target.prototype : name === Symbol.toPrimitive ? () => "" : anything),
  apply: () => anything,
});
const manifest = require("./extension/package.json");
const settings = {
  path: manifest.contributes.configuration.properties["basl.path"].default,
  arguments: ["-I", "shared"],
};
const workspace = { getConfiguration: () => ({ get: (name) => settings[name] }), onDidChangeConfiguration: anything };
const vscode = new Proxy({ workspace, __esModule: true }, { get: (known, name) => known[name] ?? anything });

const load = Module._load;
Module._load = function (name, ...rest) {
  if (name === "vscode") return vscode;
  const loaded = load.call(this, name, ...rest);
  if (name !== "vscode-languageclient/node") return loaded;
  class LanguageClient {
    constructor(id, title, server, { documentSelector }) {
      const languages = documentSelector.map((selector) => selector.language);
      console.log(`${server.command} ${server.args.join(" ")}: ${languages.join(" ")}`);
      return { onNotification() {}, async start() {} };
    }
  }
  return { LanguageClient };
};

const { languages, grammars } = manifest.contributes;
for (const path of [
  ...languages.map((language) => language.configuration),
  ...grammars.map((grammar) => grammar.path),
]) {
  JSON.parse(fs.readFileSync(`extension/${path}`, "utf8"));
}
require(`./extension/${manifest.main}`).activate({ subscriptions: [] });
