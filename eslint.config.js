import js from "@eslint/js";
import globals from "globals";

export default [
  { ignores: [".venv*/"] },
  js.configs.recommended,
  { rules: { eqeqeq: "error", "no-var": "error", "prefer-const": "error" } },
  { files: ["frontend/**", "tests/**"], languageOptions: { globals: globals.browser } },
  {
    files: ["tests/**"],
    ignores: ["tests/tiles/**", "**/*.mjs"],
    languageOptions: { sourceType: "script" },
  },
  { files: ["benchmarks/**"], languageOptions: { globals: globals.node } },
];
