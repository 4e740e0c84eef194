// From spelled answers to what the report takes.
import { groupBy, unique } from '../../core/collections.js';
import { UNKNOWN } from '../../core/conversation.js';
import type { LabelTable, RatedItem } from '../../core/label-table.js';
import type { AnswerRules } from '../../core/scales/rules.js';
import { rulesFor } from '../../core/scales/scales.js';
import { byName, fold } from '../../core/text.js';
import { isMissing } from '../table.js';
import { twoAnswers, type TableAnswer } from './answers.js';
import { plainId } from './cells.js';
import { readScore } from './scores.js';
import type { SpelledAnswers } from './spellings.js';
import { commonSpellings } from './vocabulary.js';

/** `cells` has every item, judge and field, and `spelled` the answers that count. */
export function buildLabelTable(cells: TableAnswer[], spelled: SpelledAnswers): LabelTable {
  const names = (wanted: TableAnswer['kind']): string[] =>
    cells.flatMap(({ kind, by }) => (kind === wanted ? by : []));
  const people = commonSpellings(names('person'), fold);
  const fields = unique(names('field'));
  const byItem = groupBy(spelled.answers, ({ item }) => item);
  const rules = rulesFor(spelled.spec);
  const [scoreColumn] = names('score');
  // With no judge, the column of scores is one that gives no verdicts.
  const judges = unique(names('judge').length > 0 ? names('judge') : names('score').slice(0, 1));
  const items = [...groupBy(cells, ({ item }) => item)].map(([id, own]) => ({
    ...ratedItem(id, byItem.get(id) ?? [], own, people, rules),
    ...(scoreColumn && { scores: itemScores(judges[0], own) }),
  }));
  for (const item of items) for (const field of fields) item.fields[field] ??= UNKNOWN;
  return {
    ...spelled.spec,
    annotators: unique(items.flatMap(({ ratings }) => [...ratings.keys()])).sort(byName),
    judges,
    fields,
    items: items.sort((a, b) => byName(a.id, b.id)),
    design: { unknown: 'it is not known how these items were drawn' },
    facts: null,
    sources: [],
    recoded: spelled.recoded,
    warnings: spelled.warnings,
  };
}

function itemScores(judge: string, cells: TableAnswer[]): Map<string, number> {
  const given = cells.flatMap((cell) => {
    const score = cell.kind === 'score' ? readScore(cell.where, cell.text) : undefined;
    return score === undefined ? [] : { ...cell, score };
  });
  const other = given.find(({ score }) => score !== given[0].score);
  if (other) throw twoAnswers(other.by, other.item, given[0], other);
  return new Map(given.map(({ score }) => [judge, score]));
}

function ratedItem(
  id: string,
  answers: TableAnswer[],
  cells: TableAnswer[],
  people: Map<string, string>,
  rules: AnswerRules,
): RatedItem {
  const answersBy = (wanted: TableAnswer['kind']): Map<string, string> => {
    const first = new Map<string, TableAnswer>();
    for (const answer of answers.filter(({ kind }) => kind === wanted)) {
      const by = wanted === 'person' ? (people.get(fold(answer.by)) ?? answer.by) : answer.by;
      const earlier = first.get(by) ?? answer;
      if (earlier.text !== answer.text) throw twoAnswers(by, id, earlier, answer);
      first.set(by, earlier);
    }
    return new Map([...first].map(([by, { text }]) => [by, text]));
  };
  const ratings = answersBy('person');
  const verdicts = answersBy('judge');
  const [ruling] = answersBy('reference').values();
  const fields = cells.filter(({ kind, text }) => kind === 'field' && !isMissing(text));
  return {
    id,
    ratings,
    reference: ruling ?? rules.reference([...ratings.values()]),
    split: ruling === undefined ? rules.evenSplit([...ratings.values()]) : undefined,
    adjudicated: ruling !== undefined,
    verdicts,
    fields: Object.fromEntries(fields.map(({ by, text }) => [by, plainId(text)])),
    failed: unique(cells.flatMap(({ kind, by }) => (kind === 'judge' && !verdicts.has(by) ? by : []))),
    unanswered: null,
  };
}
