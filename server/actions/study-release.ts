// A study as a data set that can be published, and from which anyone can redo its result.
import { existsSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { mapValues, unique, present } from '../core/collections.js';
import { UNKNOWN } from '../core/conversation.js';
import { plainText } from '../core/dialogue.js';
import { InputError } from '../core/errors.js';
import type { Fields } from '../core/fields.js';
import { isLabelled, type LabelTable, knownDesign } from '../core/label-table.js';
import { recipeKind } from '../core/recipe.js';
import type { Task } from '../core/task.js';
import { byName } from '../core/text.js';
import { wholeRun } from '../estimate/part.js';
import { type Settlements, releaseFiles, readRelease } from '../formats/release.js';
import type { Bundle } from '../report/bundle.js';
import { dataCard } from '../report/data-card.js';
import { itemsTable } from '../report/items-table.js';
import { pseudonymFinder, pseudonymousTable } from '../report/pseudonyms.js';
import { type Db, snapshot } from '../store/database.js';
import { findRecipe, parentName } from '../store/judges.js';
import { listLooks } from '../store/looks.js';
import { taskAsFile } from '../study/choosing.js';
import { requireJudge } from '../study/judge-choice.js';
import { readLedger, blindEntry } from '../study/ledger.js';
import { readLabelTable } from '../study/read-table.js';
import { reviewed } from '../study/review.js';
import { findingsOn } from './gather-findings.js';

export function studyRelease(
  db: Db,
  task: Task,
  { judge, includeText = false }: { judge?: string; includeText?: boolean },
): Bundle {
  return snapshot(db, () => {
    const named = readLabelTable(db, task, [], judge);
    if (!named.items.some(isLabelled))
      throw new InputError({
        problem: 'Nobody has labelled an item yet.',
        step: { text: 'Label the sample', action: { kind: 'visit', page: 'label' } },
      });
    const pseudonym = pseudonymFinder(named);
    const nameless = pseudonymousTable(named, pseudonym);
    const table = withoutText(nameless, includeText);
    const labelled = new Set(table.items.filter(isLabelled).map(({ id }) => id));
    const entries = readLedger(db, task).map(blindEntry);
    const settlements: Settlements = new Map(
      entries
        .filter(({ id }) => labelled.has(id))
        .map(({ id, ruling, labels }) => {
          const breaking = labels.filter(({ status }) => status === 'tiebreak');
          return [
            id,
            {
              ruling: ruling?.label,
              tiebreaks: breaking.map(({ person, label }) => [pseudonym(person.name), label]),
            },
          ];
        }),
    );
    const drawn = new Set(table.items.map(({ id }) => id));
    const texts = (includeText ? entries.filter(({ id }) => drawn.has(id)) : []).map((entry) => {
      const { topic, direction, target = null, messages, replies = null } = reviewed(db, task, entry).text;
      const plain = messages.map((message) => ({ role: message.role, content: plainText(message) }));
      return `${JSON.stringify({ item: entry.id, topic, direction, target, messages: plain, replies })}\n`;
    });
    const files: Bundle = {
      'items.csv': itemsTable(wholeRun(table)),
      ...releaseFiles(table, settlements, { looks: listLooks(db, task.name) }),
      'judges.json': `${JSON.stringify(
        table.judges.map((name) => publicRecipe(db, task, name)),
        null,
        2,
      )}\n`,
      'task.yaml': taskAsFile(db, task),
      ...(includeText && { 'texts.jsonl': texts.join('') }),
    };

    return { 'README.md': dataCard(findingsOn(table).figures, task, { hasText: includeText }), ...files };
  });
}

/** A judge's recipe for publishing. A command's text is left out, as it holds paths and perhaps keys. */
function publicRecipe(db: Db, task: Task, name: string): object {
  const { id } = requireJudge(db, task, name);
  const recipe = findRecipe(db, id);
  const kind = recipe ? recipeKind(recipe) : 'imported';
  return { name, kind, from: parentName(db, id), ...(kind !== 'command' && recipe) };
}

/**
 * Topics and prompts are conversation text, and an id may be a file's path. The estimator needs to know only which
 * are the same, and how they sort, so numbers can stand for them.
 */
function withoutText(table: LabelTable, keepsTopics: boolean): LabelTable {
  const conversations = table.judges.slice(0, 1).flatMap((judge) => table.readConversations?.(judge) ?? []);
  const design = knownDesign(table);
  const holders = [...table.items, ...(design?.slices ?? []), ...(design?.outside ?? [])];
  const topics = keepsTopics
    ? []
    : [...conversations.map(({ topic }) => topic), ...holders.map(({ fields }) => fields.topic)];
  const topicFor = numbering(
    'topic',
    topics.filter((topic) => topic !== UNKNOWN),
  );
  const promptFor = numbering(
    'prompt',
    conversations.map(({ prompt }) => prompt),
  );
  const idFor = numbering(
    'conversation',
    [...conversations.map(({ id }) => id), ...table.items.map(({ source }) => source)].filter((id) =>
      /[\\/]/.test(id ?? ''),
    ),
  );
  const hidden = <Holder extends { fields: Fields }>(holder: Holder): Holder =>
    'topic' in holder.fields
      ? { ...holder, fields: { ...holder.fields, topic: topicFor(holder.fields.topic) } }
      : holder;
  const withoutTopicList = (qualifier: string): string =>
    keepsTopics ? qualifier : qualifier.replace(/topic=[^]*/, 'some topics');
  const slices = new Map(design?.slices.map((slice) => [slice, hidden(slice)]));
  const draws = design?.draws.map((draw) => ({
    ...draw,
    strata: draw.strata.map((stratum) => ({
      ...stratum,
      fixed: stratum.fixed.map(([field, value]): [string, string] => [
        field,
        field === 'topic' ? topicFor(value) : value,
      ]),
      qualifiers: stratum.qualifiers.map(withoutTopicList),
    })),
  }));
  const drawFacts = (table.facts?.draws ?? []).map((draw) => ({
    ...draw,
    where: mapValues(draw.where, (values, field) => (field === 'topic' ? values.map(topicFor) : values)),
  }));
  return {
    ...table,
    items: table.items.map((item) => ({
      ...hidden(item),
      source: item.source && idFor(item.source),
      slice: item.slice && slices.get(item.slice),
    })),
    design: design
      ? { ...design, draws: draws ?? [], slices: [...slices.values()], outside: design.outside.map(hidden) }
      : table.design,
    facts: table.facts && { ...table.facts, draws: drawFacts },
    readConversations: () =>
      conversations.map((one) => ({
        ...hidden(one),
        topic: one.topic && topicFor(one.topic),
        prompt: one.prompt && promptFor(one.prompt),
        id: one.id && idFor(one.id),
      })),
  };
}

/** Returns a function that replaces each of `texts` by a name such as "topic 07", and leaves other text as it is. */
function numbering(noun: string, texts: (string | null | undefined)[]): (text: string) => string {
  const sorted = unique(present(texts)).sort(byName);
  const width = `${sorted.length}`.length;
  const numbers = new Map(
    sorted.map((text, index) => [text, `${noun} ${`${index + 1}`.padStart(width, '0')}`]),
  );
  return (text) => numbers.get(text) ?? text;
}

/** The table of a release, with a warning if its flat table says anything else. */
export function tableOfRelease(folder: string): LabelTable {
  const table = readRelease(folder);
  const flat = join(folder, 'items.csv');
  const lines = (csv: string): string => csv.replace(/\r\n?/g, '\n').trim();
  if (existsSync(flat) && lines(readFileSync(flat, 'utf8')) !== lines(itemsTable(wholeRun(table))))
    table.warnings.push(
      'items.csv is not what the labels, verdicts and draws give, so a file has been edited. These figures are from labels.jsonl, verdicts.jsonl and study.json.',
    );
  return table;
}
