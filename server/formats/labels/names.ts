// The column names whose meaning is obvious, so that they need no flag.
import { groupBy } from '../../core/collections.js';
import { columnKey, type Columns, type Expects } from '../table.js';
import { VALUE_COLUMN } from '../tables/one-object.js';
import { namedColumns, type LabelFlags } from './flags.js';

export const IDS = [
  ...['item', 'item_id', 'id', 'idx', 'uid', 'uuid', 'example_id', 'sample_id', 'task_id', 'question_id'],
  ...['conversation_id', 'instance_id', 'hitid', '_unit_id', '_task_hash', '_input_hash', 'index'],
];
export const LABELS = [
  'label',
  'human_label',
  'annotation',
  'answer',
  'rating',
  'choice',
  'labels',
  VALUE_COLUMN,
];
export const REFERENCES = [
  ...['reference', 'adjudicated', 'adjudicated_label', 'final_label'],
  ...['gold', 'gold_label', 'ground_truth'],
];
export const RATIONALES = ['rationale', 'reason', 'explanation', 'reasoning'];
export const FIELDS = ['category', 'turn', 'model'];
export const TEXTS = ['text', 'prompt', 'response', 'reply', 'sentence', 'completion', 'output'];

const PERSON = '(annotator|rater|coder|labell?er|worker|reviewer|human|person)';
const NAMES_A_RATER = new RegExp(`^_?(${PERSON}(_?(id|name|slot|email))?|user(_?(id|name))?)$`);
const NAMES_A_RESPONDENT = /^((your_)?(name|email(_address)?)|(participant|respondent|prolific)(_?p?id)?)$/;
const IS_A_RATER = new RegExp(
  `^((${PERSON}|annotation|label|r)_?\\d+|${PERSON}(_.+)?|annotation_[a-z])(_label)?$`,
);
const IS_A_JUDGE = /(^|[_/:])(judge|verdict|evaluator|grader|llm|gpt|claude|gemini)/;
const NO_LABELS = [
  'notes?|comments?|rationale|reason(ing)?|explanation|prompt|text|output|response|error',
  'feedback|critique|analysis|justification|thoughts?|fail(ed|ure)|timeout|success|ok|valid|parsed|cached|status',
  'time(stamp)?|date|at|seconds|latency|ms|tokens|cost',
  'id|name|model|version|confidence|count|(dis)?agree(s|d|ment)?|match(es)?',
];
const IS_NO_LABEL = new RegExp(`(^|[_.])(${NO_LABELS.join('|')})$`);
const KIND_OF_ANSWER = /_(label|verdict|decision|answer|(score|rating|prob(ability)?|logprob|raw|correct))$/;
/** A column that pools several people's labels, such as a majority vote, is no one person's. */
const IS_POOLED = /_(majority|consensus|gold|final|adjudicated|aggregated?|mean|avg|average|median)(_|$)/;

export const namesAnAnnotator = (column: string): boolean => NAMES_A_RATER.test(columnKey(column));
export const namesARespondent = (column: string): boolean =>
  namesAnAnnotator(column) || NAMES_A_RESPONDENT.test(columnKey(column));
export const soundsLikeNoLabel = (column: string): boolean => IS_NO_LABEL.test(columnKey(column));

export const soundsLikeAnAnswer = (word: string): boolean =>
  /^(label|verdict|decision|answer|score|rating|annotation)s?$/.test(word);

/** A lone "annotator" column holds names, not labels. */
export function soundsLikeAPerson(column: string): boolean {
  const key = columnKey(column);
  return IS_A_RATER.test(key) && (key === 'human' || !NAMES_A_RATER.test(key));
}

export function soundsLikeAJudge(name: string): boolean {
  return IS_A_JUDGE.test(columnKey(name)) && !IS_A_RATER.test(columnKey(name));
}

/** Whether, going by its name, the column could hold one person's or one judge's answers. */
export function couldBeARater(column: string): boolean {
  const key = columnKey(column);
  const isTaken = ['', ...IDS, ...FIELDS, ...REFERENCES].includes(key);
  return !isTaken && !IS_NO_LABEL.test(key) && !IS_POOLED.test(`_${key}`);
}

export function expectedBy(flags: LabelFlags): Expects {
  const noTable = { path: '', file: '', columns: [] };
  const named = [...namedColumns(noTable, flags), ...(flags.judge ?? [])].map(columnKey);
  const known = new Set([...named, ...IDS, ...LABELS, ...REFERENCES, ...FIELDS]);
  // In this layout the cells of a column hold annotators' names, which must not pass for a header.
  if (flags.layout === 'people')
    return (column) => column === flags.rater || namesARespondent(column) || !!flags.items?.test(column);
  return (column) =>
    known.has(columnKey(column)) ||
    [NAMES_A_RATER, IS_A_RATER, IS_A_JUDGE].some((pattern) => pattern.test(columnKey(column)));
}

/**
 * The columns whose names say that they hold a judge's, a person's or the adjudicated labels. `fit` gives the
 * share of a column's answers that are known labels.
 */
export function obviousLabelColumns(
  { columns }: Columns,
  fit: (column: string) => number = () => 0,
): Record<'judge' | 'human' | 'reference', string[]> {
  const labelled = columns.filter((column) => !soundsLikeNoLabel(column));
  const people = labelled.filter(soundsLikeAPerson);
  const individuals = people.filter((column) => !IS_POOLED.test(columnKey(column)));
  return {
    judge: oneForEach(labelled.filter(soundsLikeAJudge), fit),
    human: oneForEach(individuals.length > 0 ? individuals : people, fit),
    reference: columns.filter((column) => REFERENCES.includes(columnKey(column))).slice(0, 1),
  };
}

/** judge_label and judge_score are one judge's. The column that holds known labels is kept, or else the label. */
function oneForEach(columns: string[], fit: (column: string) => number): string[] {
  const isScore = (column: string): number => Number(!!KIND_OF_ANSWER.exec(columnKey(column))?.[2]);
  const byOwner = groupBy(columns, (column) => columnKey(column).replace(KIND_OF_ANSWER, ''));
  return [...byOwner.values()].map(
    (own) => own.toSorted((a, b) => fit(b) - fit(a) || isScore(a) - isScore(b))[0],
  );
}
