// A lint rule: no file imports itself by way of others, not even for a type.
import { existsSync, readFileSync } from 'node:fs';
import { dirname, relative, resolve } from 'node:path';

/** @type {Map<string, string[]>} */
const known = new Map();

/** @type {(from: string, specifier: string) => string} */
const sourceOf = (from, specifier) => resolve(dirname(from), specifier).replace(/\.js$/, '.ts');

/** @param {string} file */
function importsOf(file) {
  if (!known.has(file)) {
    const specifiers = existsSync(file)
      ? readFileSync(file, 'utf8').matchAll(/(?:from |import\()'(\.[^']+)'/g)
      : [];
    known.set(
      file,
      [...specifiers].map(([, specifier]) => sourceOf(file, specifier)),
    );
  }
  return known.get(file) ?? [];
}

/**
 * The files by which one leads to another, or undefined if it doesn't.
 * @type {(from: string, to: string, seen?: Set<string>) => string[] | undefined}
 */
const wayBetween = (from, to, seen = new Set()) => {
  if (from === to) return [to];
  if (seen.has(from)) return undefined;
  seen.add(from);
  for (const next of importsOf(from)) {
    const way = wayBetween(next, to, seen);
    if (way) return [from, ...way];
  }
  return undefined;
};

/** @type {import('eslint').Rule.RuleModule} */
export const noCircles = {
  create: (context) => ({
    Program(node) {
      const seen = new Set();
      // A component may draw itself.
      for (const imported of importsOf(context.filename).filter((file) => file !== context.filename)) {
        const way = wayBetween(imported, context.filename, seen)?.map((file) => relative(context.cwd, file));
        if (way) context.report({ node, message: `A circle of imports: ${way.join(' → ')}.` });
      }
    },
  }),
};
