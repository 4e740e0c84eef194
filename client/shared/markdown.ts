import DOMPurify from 'dompurify';
import { Marked, type MarkedExtension, type RendererObject } from 'marked';

export const escape = (text: string): string =>
  text.replace(/[&<>]/g, (special) => `&#${special.charCodeAt(0)};`);

/** People must see all that a model wrote: HTML, links and images are shown as the text that they are. */
const renderer: RendererObject = {
  link: ({ raw }) => escape(raw),
  image: ({ raw }) => escape(raw),
  checkbox: ({ checked }) => (checked ? '☑ ' : '☐ '),
  // The page has its own outline, which a model's headings would break up.
  heading({ tokens }) {
    return `<p class="heading"><strong>${this.parser.parseInline(tokens)}</strong></p>`;
  },
};
const noToken = (): undefined => undefined;
const tokenizer = { html: noToken, tag: noToken, def: noToken };
export const asText: MarkedExtension = { renderer, tokenizer };
/** For the guidelines, in which a single line end is a space. */
const prose = new Marked(asText);

const ALLOWED_TAGS = 'p br hr strong em ins del code pre blockquote ul ol li table thead tbody tr th td';
/** Some Markdown takes quadratic time, so a text longer than any real reply is shown plain. */
const MOST_PARSED = 50_000;

export function toHtml(text: string, parser = prose): string {
  try {
    if (text.length <= MOST_PARSED) return parser.parse(text, { async: false });
  } catch {
    // Nesting too deep for the parser: the plain text stands.
  }
  return `<pre>${escape(text)}</pre>`;
}

/** As elements that can run nothing and load nothing. */
export function toElements(html: string): DocumentFragment {
  const clean = DOMPurify.sanitize(html, {
    ALLOWED_TAGS: ALLOWED_TAGS.split(' '),
    ALLOWED_ATTR: ['start', 'value', 'class'],
    RETURN_DOM_FRAGMENT: true,
  });
  if (!clean) return new DocumentFragment();
  // An empty corner heads nothing, and a screen reader would announce it as a header.
  for (const corner of clean.querySelectorAll('th:empty')) corner.replaceWith(document.createElement('td'));
  for (const block of clean.querySelectorAll('p, ul, ol, blockquote, table')) {
    // An element with a direction of its own gives none to those around it.
    if (!block.parentElement) block.setAttribute('dir', 'auto');
  }
  for (const code of clean.querySelectorAll('pre, code')) code.setAttribute('dir', 'ltr');
  clean.querySelectorAll('table').forEach(letScroll);
  return clean;
}

/** A wide table scrolls in its own frame, also by keyboard, and never widens the page. */
function letScroll(table: HTMLTableElement): void {
  const frame = document.createElement('div');
  Object.assign(frame, { className: 'frame', tabIndex: 0, role: 'group', ariaLabel: 'Table' });
  table.replaceWith(frame);
  frame.append(table);
  const sign = Object.assign(document.createElement('p'), { className: 'more', hidden: true });
  frame.before(sign);
  new ResizeObserver(() => (sign.hidden = frame.scrollWidth <= frame.clientWidth)).observe(frame);
}
