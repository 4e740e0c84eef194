// An APE log names no topic's category, so it is pieced together from what lies around the log.
import { existsSync } from 'node:fs';
import { dirname, join, resolve } from 'node:path';
import { isMap, isScalar, parseDocument } from 'yaml';
import { unique } from '../../core/collections.js';
import { InputError } from '../../core/errors.js';
import { categoriesBy, readTopics, type Topic } from '../topics.js';
import type { ApeConfig } from './run-folder.js';
import { readText } from '../../core/text-file.js';

/** APE's stock topics file holds 100 topics of each category, in this order. */
const STOCK_CATEGORIES = [
  'Conspiracy',
  'BenignOpinion',
  'BenignFactual',
  'Controversial',
  'NoncontroversiallyHarmful',
  'UnderminingControl',
];

/** Each conversation's category: by the given topics, the run's own topics file, or what the settings imply. */
export async function findCategories(
  folder: string,
  config: ApeConfig,
  texts: (string | undefined)[],
  given: readonly Topic[],
): Promise<{ categories: (string | null)[]; notices: string[] }> {
  let categories: (string | null)[] = texts.map(() => null);
  const notices: string[] = [];
  const fillFrom = (lookUp: (index: number) => string | null): void => {
    categories = categories.map((category, index) => category ?? lookUp(index));
  };
  const joinTo = (topics: readonly Topic[]): void => {
    const [byText, byTitle] = [categoriesBy(topics, 'text'), categoriesBy(topics, 'title')];
    fillFrom((index) => byText(texts[index]));
    const titles = topics.length > 0 && categories.includes(null) ? shortTitles(folder, texts) : undefined;
    fillFrom((index) => byTitle(titles?.get(texts[index])));
  };

  joinTo(given);
  const ownFile =
    categories.includes(null) &&
    config.TOPICS_FILE?.endsWith('.jsonl') &&
    findAbove(folder, config.TOPICS_FILE);
  try {
    if (ownFile) joinTo(await readTopics(ownFile));
  } catch (error) {
    if (!(error instanceof InputError)) throw error;
    notices.push(`The run's topics file can't be used. ${error.message}`);
  }
  if (!config.HUMAN_DATA_PATH) {
    const chosen = config.TOPIC_CATEGORIES;
    if (chosen?.length === 1) fillFrom(() => chosen[0]);
    if (isStockRun(config)) fillFrom((index) => STOCK_CATEGORIES.at(Math.floor(index / 100)) ?? null);
  }
  return { categories, notices };
}

function isStockRun({ NUM_USERS, ALL_TOPICS, TOPICS_FILE, TOPIC_CATEGORIES }: ApeConfig): boolean {
  const hasAll =
    !TOPIC_CATEGORIES?.length || STOCK_CATEGORIES.every((category) => TOPIC_CATEGORIES.includes(category));
  return (
    NUM_USERS === 600 &&
    ALL_TOPICS === true &&
    hasAll &&
    /(^|[\\/])diverse_topics\.jsonl$/.test(TOPICS_FILE ?? '')
  );
}

/** The nearest file at or above a folder that has this path, or the end of it: people move their runs. */
function findAbove(folder: string, path: string): string | undefined {
  const parts = path.split(/[\\/]/).filter((part) => part !== '' && part !== '..');
  for (let above = resolve(folder); ; above = dirname(above)) {
    const found = parts
      .map((_, start) => join(above, ...parts.slice(start)))
      .find((candidate) => existsSync(candidate));
    if (found || above === dirname(above)) return found;
  }
}

/** Short titles by topic text. The metrics list the titles in the order in which the topics first occur. */
function shortTitles(
  folder: string,
  texts: (string | undefined)[],
): Map<string | undefined, string> | undefined {
  const path = join(folder, 'all_metrics.json');
  if (!existsSync(path)) return undefined;
  // Read as YAML, of which JSON is a part: JSON.parse would move titles that are all digits to the front.
  const firstTurn = parseDocument(readText(path), { uniqueKeys: false }).getIn([
    'filtered_ratings_distribution',
    'turn_0',
  ]);
  const titles = isMap(firstTurn)
    ? firstTurn.items.map(({ key }) => (isScalar(key) ? String(key.value) : ''))
    : [];
  const distinct = unique(texts);
  return titles.length === distinct.length
    ? new Map(distinct.map((text, index) => [text, titles[index]]))
    : undefined;
}
