import { readFileSync } from 'node:fs';
import { packagePath } from '../../server/core/package.js';

export const readPage = (page) => readFileSync(packagePath(page), 'utf8');

/** The text under these second-level headings of a page. */
export function readSections(page, ...headings) {
  const sections = readPage(page).split(/^## /m);
  const under = (heading) => {
    const section = sections.find((text) => text.startsWith(`${heading}\n`));
    if (!section) throw new Error(`${page} has no section "${heading}".`);
    return section;
  };
  return headings.map(under).join('\n');
}

/** The arguments of each command that a text shows, on a line of its own or between backticks. */
export function commandsIn(text) {
  const code = (text.replaceAll('\\\n', '').match(/```[^]*?```|`.+?`/g) ?? []).join('\n');
  const shown = code.matchAll(/^[ `]*judgecheck ([a-z][^`#\n]*)/gm);
  return [...shown].map(([, line]) => line.match(/'[^']*'|\S+/g).map((word) => word.replace(/^'|'$/g, '')));
}
