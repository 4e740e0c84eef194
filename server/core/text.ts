/** One spelling for text that differs only in case, surrounding space or Unicode form. */
export function fold(text: string): string {
  return text.normalize('NFKC').trim().toLowerCase();
}

/** The key by which labels match: folded, and with 1.0 (or 1,0) the same as 1. */
export function labelKey(text: string): string {
  return fold(text).replace(/^([+-]?\d+)[.,]0{1,2}$/, '$1');
}

/** The one of `names` that `typed` means. */
export function findName(names: readonly string[], typed: string): string | undefined {
  if (names.includes(typed)) return typed;
  const key = labelKey(typed);
  return names.find((name) => labelKey(name) === key);
}

let collator: Intl.Collator | undefined;

/** Orders names as people do (turn 2 before turn 10), whatever the machine's locale. */
export function byName(a: string, b: string): number {
  collator ??= new Intl.Collator('en', { numeric: true });
  return collator.compare(a, b) || (a < b ? -1 : Number(a > b));
}

export function count(n: number, noun: string, plural = `${noun}s`): string {
  return `${n.toLocaleString('en')} ${n === 1 ? noun : plural}`;
}

/** "a, b, c and 4 more" */
export function listed(names: readonly string[], most = 8): string {
  if (names.length > most) return `${names.slice(0, most).join(', ')} and ${names.length - most} more`;
  return names.length > 1 ? `${names.slice(0, -1).join(', ')} and ${names.at(-1)}` : names.join('');
}

/** Keeps text from logs from moving the cursor or changing colours in a terminal. */
export function printable(text: string): string {
  return text.replace(/[^\P{Cc}\n\t]/gu, '\uFFFD');
}

/** The entries of "a, b". */
export function commaList(text: string): string[] {
  return text
    .split(',')
    .map((entry) => entry.trim())
    .filter(Boolean);
}

/** A word of a command to paste, which must stay text. Double quotes come first, as Windows knows no others. */
export function shellWord(word: string): string {
  // PowerShell makes a list of a bare "a,b".
  if (/^(?!@)[\w=./:@+-]+$/.test(word)) return word;
  return /["$`!%\n]|\\(\\|$)/.test(word) ? `'${word.replaceAll("'", `'\\''`)}'` : `"${word}"`;
}

/** A name from a file, in which a no-break space is a space like any other. */
export function plainName(text: string): string {
  return text.normalize().replace(/[^\S\n]/g, ' ');
}

export function slug(text: string): string {
  return text
    .toLowerCase()
    .replace(/[^a-z0-9]+/g, '-')
    .replace(/^-|-$/g, '')
    .slice(0, 40);
}
