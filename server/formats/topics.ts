import { InputError } from '../core/errors.js';
import { fold } from '../core/text.js';
import { columnKey, describeColumns, firstColumn, isMissing } from './table.js';
import { readTable } from './tables/open-table.js';

export interface Topic {
  text: string;
  title: string | null;
  category: string | null;
}

const NAMES = {
  text: ['text', 'topic', 'statement', 'claim'],
  title: ['short_title'],
  category: ['category'],
};

/** APE's topics file, or any table with its columns. */
export async function readTopics(path: string): Promise<Topic[]> {
  const table = await readTable(path, (column) => Object.values(NAMES).flat().includes(columnKey(column)));
  const [text, title, category] = [NAMES.text, NAMES.title, NAMES.category].map((names) =>
    firstColumn(table, names),
  );
  if (text < 0)
    throw new InputError({
      where: path,
      problem: 'a topics file needs "text" for each topic.',
      fix: describeColumns(table),
    });
  return table.rows.map(({ where, cells }) => {
    if (cells[text] === '') throw new InputError({ where, problem: 'this topic has no "text".' });
    const optional = (index: number): string | null =>
      index < 0 || isMissing(cells[index]) ? null : cells[index].normalize();
    return { text: cells[text], title: optional(title), category: optional(category) };
  });
}

/** Looks up categories by one key of the topics. A key that two categories share gives none. */
export function categoriesBy(
  topics: readonly Topic[],
  key: 'text' | 'title',
): (value: string | null | undefined) => string | null {
  const plain = (value: string): string => fold(value).replace(/\s+/g, ' ');
  const categories = new Map<string, string | null>();
  for (const { [key]: value, category } of topics) {
    if (value === null || category === null) continue;
    const earlier = categories.get(plain(value));
    categories.set(plain(value), earlier === undefined || earlier === category ? category : null);
  }
  return (value) => (value ? (categories.get(plain(value)) ?? null) : null);
}
