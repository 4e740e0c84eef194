import DOMPurify from 'dompurify';
import { Marked, type RendererObject } from 'marked';

const escape = (text: string): string => text.replace(/[&<>]/g, (special) => `&#${special.charCodeAt(0)};`);

/** People must see all that a model wrote: HTML, links and images are shown as the text that they are. */
const asText: RendererObject = {
  link: ({ raw }) => escape(raw),
  image: ({ raw }) => escape(raw),
  checkbox: ({ checked }) => (checked ? '☑ ' : '☐ '),
  // The page has its own outline, which a model's headings would break up.
  heading({ tokens }) {
    return `<p class="heading"><strong>${this.parser.parseInline(tokens)}</strong></p>`;
  },
};
const tokenizer = { html: () => undefined, tag: () => undefined, def: () => undefined };
const [chat, prose] = [true, false].map((breaks) => new Marked({ breaks, renderer: asText, tokenizer }));

const ALLOWED_TAGS = 'p br hr strong em del code pre blockquote ul ol li table thead tbody tr th td'.split(
  ' ',
);
/** Some Markdown takes quadratic time, so a text longer than any real reply is shown plain. */
const MOST_PARSED = 50_000;

/** Markdown as elements that can run nothing and load nothing. In `prose`, a single line end is a space. */
export function renderMarkdown(text: string, isProse: boolean): DocumentFragment {
  let html = `<pre>${escape(text)}</pre>`;
  try {
    if (text.length <= MOST_PARSED) html = (isProse ? prose : chat).parse(text, { async: false });
  } catch {
    // Nesting too deep for the parser: the plain text stands.
  }
  const clean = DOMPurify.sanitize(html, {
    ALLOWED_TAGS,
    ALLOWED_ATTR: ['start', 'class'],
    RETURN_DOM_FRAGMENT: true,
  });
  return clean ?? new DocumentFragment();
}
