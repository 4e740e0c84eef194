// Text with every character in place. Each line finds its own direction, and code runs left to right.
const CODE = /^[ \t]*(```|~~~)[^]*?(?:\n[ \t]*\1[^\n]*\n?|$(?![^]))|`[^`\n]+`/gm;
/** Characters that draw nothing, or turn the text after them around. Joiners and direction marks belong to writing. */
const UNSEEN = /[^\P{Cc}\t\n\r]|[\u200B\u202A-\u202E\u2060\u2066-\u2069\uFEFF\u{E0000}-\u{E007F}]/gu;
const MOST_MARKED = 2000;

/** The text, with each match of a pattern made into an element. */
function around(
  text: string,
  pattern: RegExp,
  inside: (match: RegExpExecArray) => Node,
  outside: (rest: string) => Node,
): DocumentFragment {
  const nodes = new DocumentFragment();
  let [position, marked] = [0, 0];
  for (const match of text.matchAll(pattern)) {
    nodes.append(outside(text.slice(position, match.index)), inside(match));
    position = match.index + match[0].length;
    if (++marked === MOST_MARKED) break;
  }
  nodes.append(outside(text.slice(position)));
  return nodes;
}

function unseenCharacter([character]: RegExpExecArray): Node {
  const sign = Object.assign(document.createElement('span'), {
    className: 'control',
    textContent: character,
  });
  sign.dataset.code = `U+${character.codePointAt(0)?.toString(16).toUpperCase().padStart(4, '0')}`;
  return sign;
}

const letters = (text: string): Node => around(text, UNSEEN, unseenCharacter, (rest) => new Text(rest));

function code([text, fence]: RegExpExecArray): Node {
  const element = Object.assign(document.createElement('code'), {
    dir: 'ltr',
    className: fence ? 'block' : '',
  });
  element.append(letters(text));
  return element;
}

export function renderPlain(text: string): DocumentFragment {
  return around(text, CODE, code, letters);
}
