// Run from the project's root. The scripts that tsconfig.json leaves out have no types, and are left out here too.

import { readFileSync } from "node:fs";
import js from "@eslint/js";
import globals from "globals";

const { exclude } = JSON.parse(readFileSync(new URL("tsconfig.json", import.meta.url), "utf8"));

export default [
  { ignores: exclude.map((path) => path.replace("../../", "")) },
  js.configs.recommended,
  { languageOptions: { globals: globals.browser }, rules: { eqeqeq: "error", "no-var": "error", "prefer-const": ["error", { destructuring: "all" }] } },
];
