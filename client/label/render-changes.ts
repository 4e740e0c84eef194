import type { Briefing } from '../../server/study/briefing.js';
import { toElements, toHtml } from '../shared/markdown.js';

/** Private-use characters, which pass through Markdown as letters and then become tags. */
const MARKERS = { added: ['\uE000', '\uE001'], removed: ['\uE002', '\uE003'] };
const TAGS: Record<string, string> = {
  '\uE000': '<ins><strong class="unseen">Added: </strong>',
  '\uE001': '</ins>',
  '\uE002': '<del><strong class="unseen">Removed: </strong>',
  '\uE003': '</del>',
};
/** Words up to the next piece of Markdown's syntax, which a marker would break. A list's number is syntax too. */
const WORDS = /(?!\d+[.)](?:\s|$))[\p{L}\p{N}<>=≤≥≠+±%](?:[^\n*_`|]*[^\s*_`|])?/gu;

/** A sign on its own, such as a minus or a question mark, can change a rule as much as a word. */
function mark(text: string, markers: string[]): string {
  const isLoneSign = /^[ ]*[^\p{L}\p{N}\s*_`|#]+[ ]*$/u.test(text) && !/^[-.] $/.test(text);
  return text.replace(isLoneSign ? /\S+/ : WORDS, (words) => markers.join(words));
}

/** The paragraphs of the guidelines that changed, under their headings, with the changed words marked. */
export function renderChanges(changes: NonNullable<Briefing['changes']>): DocumentFragment {
  const marked = changes.map(({ text, change }) => (change ? mark(text, MARKERS[change]) : text));
  const html = toHtml(marked.join('')).replace(/[\uE000-\uE003]/g, (marker) => TAGS[marker]);
  const blocks = [...toElements(html).children];
  const changed = new Set<Element>();
  let heading: Element | undefined;
  for (const block of blocks) {
    if (block.matches('.heading')) heading = block;
    if (block.querySelector('ins, del')) changed.add(heading ?? block).add(block);
  }
  const shown = new DocumentFragment();
  shown.append(...(changed.size > 0 ? changed : ['Only the punctuation or the layout.']));
  return shown;
}
