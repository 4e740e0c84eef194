import js from '@eslint/js';
import svelte from 'eslint-plugin-svelte';
import { defineConfig } from 'eslint/config';
import globals from 'globals';
import ts from 'typescript-eslint';
import { noCircles } from './scripts/no-circles.js';

/** The folders of server/, top first. Each may import only from those after it. */
const layers = [
  'cli',
  'http',
  'actions',
  'report',
  'evaluations',
  'models',
  'formats',
  'study',
  'store',
  'sampling',
  'estimate',
  'stats',
  'core',
];

const pureLayers = ['sampling', 'estimate', 'stats'];

const restrict = (files, patterns) => ({
  files,
  rules: { '@typescript-eslint/no-restricted-imports': ['error', { patterns }] },
});

const importDirection = layers.map((layer, depth) =>
  restrict(
    [`server/${layer}/**`],
    [
      {
        regex: `^(\\.\\./)+(${['client', 'index\\.js', ...layers.slice(0, depth)].join('|')})(/|$)`,
        message: 'Imports point down the list of layers, never up.',
      },
      ...(layer === 'store' ? [] : [{ regex: '^better-sqlite3$', message: 'SQL lives in server/store/.' }]),
      ...(pureLayers.includes(layer) ? [{ regex: '^node:', message: 'This layer does no I/O.' }] : []),
    ],
  ),
);

export default defineConfig(
  { ignores: ['dist'] },
  js.configs.recommended,
  ts.configs.strict,
  svelte.configs.recommended,
  { languageOptions: { globals: globals.node } },
  // promptfoo loads an assertion as CommonJS.
  { files: ['**/*.cjs'], rules: { '@typescript-eslint/no-require-imports': 'off' } },
  { files: ['client/**', 'test/browser/**'], languageOptions: { globals: globals.browser } },
  { files: ['**/*.svelte', '**/*.svelte.ts'], languageOptions: { parserOptions: { parser: ts.parser } } },
  {
    files: ['server/**/*.ts', 'client/**/*.ts', 'scripts/**/*.ts'],
    ignores: ['server/http/*-routes.ts'],
    rules: { '@typescript-eslint/explicit-module-boundary-types': 'error' },
  },
  { rules: { '@typescript-eslint/no-unused-vars': ['error', { ignoreRestSiblings: true }] } },
  importDirection,
  {
    files: ['server/**', 'client/**'],
    plugins: { own: { rules: { 'no-circles': noCircles } } },
    rules: { 'own/no-circles': 'error' },
  },
  restrict(
    ['client/**'],
    [
      {
        regex:
          '/server/(?!core/(scales/|units|pair|defaults|text|fields|step|changes|usage)|report/(render/chart|figure-titles|numbers))',
        allowTypeImports: true,
        message:
          'The client takes only types, defaults, text helpers, scales’ and units’ rules, steps, charts and figures’ titles from server/.',
      },
    ],
  ),
);
