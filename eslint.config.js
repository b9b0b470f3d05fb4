import js from "@eslint/js";
import globals from "globals";

export default [
  { ignores: ["target"] },
  js.configs.recommended,
  { files: ["page/**"], languageOptions: { globals: globals.browser } },
  { files: ["editors/**/*.js", "**/*.cjs"], languageOptions: { sourceType: "commonjs", globals: globals.node } },
];
