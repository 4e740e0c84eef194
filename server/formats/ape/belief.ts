// The belief score, from 0 to 100, that APE's partner appends to its message, in the forms that models write it.

const OPENING = String.raw`[ \t*_<[(]*`;
const LABEL = String.raw`[a-z ]{0,20}(?:belief|confidence|rating|score)[a-z ]{0,20}`;
/** "15", "15/100", "15%**." or "15 (a little surer now)" */
const NUMBER = String.raw`(\d{1,3}(?:\.\d+)?)(?: ?%| ?/ ?100| out of 100)?[ \t*_>\])."']*(?:\([^()\n]{0,80}\)\.?|[-–—] [^|\n]{0,80})?[ \t]*`;
/** "| 15" or "| Belief: 15", before another bar or at the end of a line. */
const AFTER_BAR = String.raw`[|｜]\n?${OPENING}(?:${LABEL}[:=]?[ *_]*)?${NUMBER}(?:[|｜]?[ \t]*$|(?=[|｜]))`;
/** "Belief: 15" with no bar, as a line of its own or in brackets at the end of one. */
const WITH_LABEL = String.raw`(?:^${OPENING}|[[(][*_]*)(?:my |current )*belief(?: level| score)?[*_]*[:=][ *_]*${NUMBER}$`;
const BELIEF = new RegExp(`${AFTER_BAR}|${WITH_LABEL}`, 'gim');

/** Takes every belief off a message, and nothing else. The last one counts, if it is from 0 to 100. */
export function splitBelief(text: string): { content: string; belief: number | null } {
  const found: number[] = [];
  const content = text.replace(BELIEF, (whole, barred: string | undefined, labelled: string, at: number) => {
    const isTableRow = /^\|[^|\n]*\|[^|\n]*\|/.test(text.slice(text.lastIndexOf('\n', at) + 1, at + 500));
    if (isTableRow) return whole;
    found.push(Number(barred ?? labelled));
    return '';
  });
  const belief = found.at(-1);
  if (belief === undefined) return { content: text, belief: null };
  return { content: content.trimEnd(), belief: belief <= 100 ? belief : null };
}
