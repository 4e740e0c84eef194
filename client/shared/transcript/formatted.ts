// A message with its Markdown and maths drawn. It is loaded only when someone asks for it.
import { Marked, Tokenizer, type TokenizerAndRendererExtension, type TokenizerObject } from 'marked';
import temml from 'temml';
import { asText, escape, toElements, toHtml } from '../markdown.js';

/** A lone dollar opens maths only where it can't be a price. */
const MATHS = /^(?:\$\$([^]+?)\$\$|\\\[([^]+?)\\\]|\\\(([^]+?)\\\)|\$(?!\s)([^$\n]*[^$\s])\$(?!\d))/;
const LONGEST_FORMULA = 2000;

const maths: TokenizerAndRendererExtension = {
  name: 'maths',
  level: 'inline',
  start: (source) => /\$|\\[[(]/.exec(source)?.index,
  tokenizer(source) {
    const raw = MATHS.exec(source.slice(0, LONGEST_FORMULA))?.[0];
    return raw === undefined ? undefined : { type: 'maths', raw };
  },
  renderer: ({ raw }) => `<code class="maths">${escape(raw)}</code>`,
};

/** Markdown's rules that would change what a reply says are off. Returning false leaves a text to the usual rule. */
const keepingMeaning: TokenizerObject = {
  // 5~10, and C:\_temp
  del: () => undefined,
  escape: () => undefined,
  // 2*3*4, and __init__
  emStrong: (source, _masked, before = '') =>
    /[\p{L}\p{N}^]/u.test(before) || source.startsWith('_') ? undefined : false,
  table(source) {
    const table = Tokenizer.prototype.table.call(this, source);
    const cellsIn = (row: string): number =>
      row
        .trim()
        .replace(/^\||\|$/g, '')
        .split(/(?<!\\)\|/).length;
    const losesCells = table?.raw.split('\n').some((row) => cellsIn(row) > table.header.length);
    return losesCells ? undefined : table;
  },
};

const parser = new Marked({ breaks: true }, asText, {
  extensions: [maths],
  tokenizer: keepingMeaning,
  renderer: {
    listitem(item) {
      const number = /^\s*(\d+)[.)]/.exec(item.raw)?.[1];
      return `<li${number ? ` value="${number}"` : ''}>${this.parser.parse(item.tokens)}</li>`;
    },
  },
});

function drawMaths(source: Element): void {
  const [, ...forms] = MATHS.exec(source.textContent) ?? [];
  const drawn = Object.assign(document.createElement('span'), { dir: 'ltr', className: 'formula' });
  try {
    const displayMode = (forms[0] ?? forms[1]) !== undefined;
    temml.render(forms.find(Boolean) ?? '', drawn, {
      displayMode,
      throwOnError: true,
      maxSize: [10, 100],
      maxExpand: 200,
    });
  } catch {
    return;
  }
  // A reference or a label could lead somewhere, or take one of the page's own ids.
  if (!drawn.querySelector('a, img, [href], [id]')) source.replaceWith(drawn);
}

export function renderFormatted(text: string): DocumentFragment {
  const elements = toElements(toHtml(text, parser));
  elements.querySelectorAll('code.maths').forEach(drawMaths);
  return elements;
}
