// SPDX-License-Identifier: GPL-2.0
import js from "@eslint/js";

export default [js.configs.recommended, {
	files: ["page/*.js"],
	languageOptions: { sourceType: "script" },
	rules: {
		// The files share one global scope, which only tsc sees as a whole.
		"no-undef": "off",
		"no-unused-vars": ["error", { vars: "local", argsIgnorePattern: "^_" }],
		"eqeqeq": "error",
		"no-var": "error",
		"prefer-const": "error",
		// Names from a profile must never be parsed as code or as HTML.
		"no-eval": "error",
		"no-new-func": "error",
		"no-restricted-properties": ["error", ...["innerHTML", "outerHTML", "insertAdjacentHTML"]
			.map(property => ({ property, message: "Use createElement()." }))],
	},
}];
