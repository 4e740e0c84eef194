// Wide tables with a column for each rater and question: rater1_polite, rater1_true, judge_polite.
import { groupBy } from '../../core/collections.js';
import { InputError } from '../../core/errors.js';
import { listed } from '../../core/text.js';
import { columnKey, describeColumns, excerpt } from '../table.js';
import type { Layout } from './columns.js';
import type { LabelFlags } from './flags.js';
import { soundsLikeAJudge, soundsLikeAnAnswer, soundsLikeAPerson, soundsLikeNoLabel } from './names.js';

const namesARater = (part: string): boolean => soundsLikeAPerson(part) || soundsLikeAJudge(part);

/** What is left of a column's name when the rater is taken off its start or its end. */
function questionIn(column: string): string | undefined {
  const key = columnKey(column);
  const [, first = '', after] = /^([^_.]+(?:_\d+)?)[_.](\p{L}{3}.*)$/u.exec(key) ?? [];
  const [, before, last = ''] = /^(\p{L}{3}.*?)[_.](\p{L}[^_.]*(?:_\d+)?)$/u.exec(key) ?? [];
  if (soundsLikeNoLabel(column) || soundsLikeAnAnswer(after ?? '')) return undefined;
  if (namesARater(first)) return after;
  return namesARater(last) && !soundsLikeAnAnswer(before) ? before : undefined;
}

/** Answers to different questions would pass for different people's. */
export function refuseSeveralQuestions({ table, known }: Layout, flags: LabelFlags): void {
  if (flags.raters || flags.label || flags.rater || flags.layout === 'counts' || known) return;
  const isPerson = (column: string): boolean => !soundsLikeAJudge(column);
  const questions = [...groupBy(table.columns, questionIn)].flatMap(([question, columns]) =>
    question !== undefined && columns.length > 1 && columns.some(isPerson) ? { question, columns } : [],
  );
  if (questions.length < 2) return;
  const names = questions.map(({ question }) => excerpt(question));
  throw new InputError({
    where: table.path,
    problem: `its columns seem to answer several questions: ${listed(names)}. ${describeColumns(table)}`,
    fix: "Name one question's columns with --raters COL,COL and --judge COL.",
  });
}
