import js from "@eslint/js";
import { defineConfig } from "eslint/config";
import typescript from "typescript-eslint";

export default defineConfig(
  { ignores: ["dist", "test-results"] },
  js.configs.recommended,
  {
    files: ["**/*.ts"],
    extends: typescript.configs.recommendedTypeChecked,
    languageOptions: { parserOptions: { projectService: true } },
  },
  {
    files: ["scripts/*.js"],
    languageOptions: {
      globals: { console: false, URL: false, process: false, performance: false, window: false, document: false },
    },
  },
);
