// Builds the `LabelTable` that the report takes, from answers that have been read as the scale's labels.
import { sharing, unique } from '../../core/collections.js';
import { UNKNOWN } from '../../core/conversation.js';
import type { LabelTable, RatedItem } from '../../core/label-table.js';
import type { AnswerRules } from '../../core/scales/rules.js';
import { rulesFor } from '../../core/scales/scales.js';
import { byName, fold, plainName } from '../../core/text.js';
import { isMissing } from '../table.js';
import { twoAnswers } from './answers.js';
import { plainId, type TableAnswer } from './cells.js';
import { readScore } from './score-cells.js';
import type { SpelledAnswers } from './spellings.js';
import { commonSpellings } from './vocabulary.js';

/** `cells` has every item, judge and field, and `spelled` the answers that count. */
export function buildLabelTable(cells: TableAnswer[], spelled: SpelledAnswers): LabelTable {
  const names = (wanted: TableAnswer['kind']): string[] =>
    cells.filter(({ kind }) => kind === wanted).map(({ by }) => by);
  const people = commonSpellings(names('person'), fold);
  const fields = unique(names('field'));
  const [all, counted] = [indexByItem(cells), indexByItem(spelled.answers)];
  const rules = rulesFor(spelled.spec);
  const [scoreColumn] = names('score');
  // With no judge's column, the column of scores stands as a judge that has scores but no verdicts.
  const judges = unique(names('judge').length > 0 ? names('judge') : names('score').slice(0, 1));
  const unknown = Object.fromEntries(fields.map((field) => [field, UNKNOWN]));
  // Most items have the same answers as many others, so equal values are held once to save memory.
  const share = sharing();
  const items = all.items.map((id): RatedItem => {
    const own = all.of(id);
    const item = ratedItem(id, counted.of(id), own, people, rules);
    item.ratings = share(item.ratings);
    item.verdicts = share(item.verdicts);
    item.failed = share(item.failed);
    item.split &&= share(item.split);
    item.fields = share({ ...unknown, ...item.fields });
    if (scoreColumn) item.scores = itemScores(judges[0], own);
    return item;
  });
  return {
    ...spelled.spec,
    annotators: unique(
      unique(items.map(({ ratings }) => ratings)).flatMap((ratings) => [...ratings.keys()]),
    ).sort(byName),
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

/** As `groupBy`, without a list for each of half a million items. */
function indexByItem(answers: TableAnswer[]): { items: string[]; of(item: string): TableAnswer[] } {
  const latest = new Map<string, number>();
  const earlier = Int32Array.from(answers, ({ item }, at) => {
    const before = latest.get(item) ?? -1;
    latest.set(item, at);
    return before;
  });
  const of = (item: string): TableAnswer[] => {
    const own: TableAnswer[] = [];
    for (let at = latest.get(item) ?? -1; at >= 0; at = earlier[at]) own.push(answers[at]);
    return own.reverse();
  };
  return { items: [...latest.keys()], of };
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
    fields: Object.fromEntries(fields.map(({ by, text }) => [by, plainName(plainId(text))])),
    failed: unique(cells.flatMap(({ kind, by }) => (kind === 'judge' && !verdicts.has(by) ? by : []))),
    unanswered: null,
  };
}
