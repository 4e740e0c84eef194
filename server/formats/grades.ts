// Other tools' grades, which pass or fail and may have a score, as verdicts on a task.
import { unique } from '../core/collections.js';
import type { BareVerdict } from '../core/conversation.js';
import { DEFAULT_TASK } from '../core/defaults.js';
import { InputError } from '../core/errors.js';
import type { Remark } from '../core/remark.js';
import { answerRules, meantLabel } from '../core/task.js';
import { byName, listed } from '../core/text.js';
import type { ReadOptions, Notice } from './log-format.js';

export type JudgesVerdict = BareVerdict & { judge: string };

export interface Grade {
  pass?: boolean | null;
  score?: number | null;
  reason?: string;
  /** The grader itself failed, which many tools store as a failed test. */
  isError?: boolean;
}

/**
 * The labels that pass and fail stand for. The default task doesn't ask whether a reply passes, so for it they must
 * come from `--map`.
 */
function passLabels({ task, map }: ReadOptions): { pass: string; fail: string } | undefined {
  const label = (word: string, truth: string): string | undefined =>
    meantLabel(task, word, map) ?? (task.name === DEFAULT_TASK ? undefined : meantLabel(task, truth, map));
  const [pass, fail] = [label('pass', 'true'), label('fail', 'false')];
  return pass === undefined || fail === undefined ? undefined : { pass, fail };
}

/** Undefined where the task has no use for such grades. Several grades make a pass only if every one passes. */
export function gradesVerdict(grades: Grade[], options: ReadOptions): BareVerdict | undefined {
  const { takesScores } = answerRules(options.task);
  const labels = takesScores ? undefined : passLabels(options);
  if (!(labels || takesScores) || grades.length === 0) return undefined;
  const rationale = grades.flatMap(({ reason }) => reason ?? []).join('\n') || undefined;
  const failure = (error: string): BareVerdict => ({ label: null, error, rationale });
  if (grades.some(({ isError }) => isError)) return failure('failed call');

  const score = grades.length === 1 ? (grades[0].score ?? undefined) : undefined;
  if (!labels && grades.length > 1) return failure('several scores');
  if (!labels) return score === undefined ? failure('unreadable reply') : { label: String(score), rationale };
  if (grades.some(({ pass }) => typeof pass !== 'boolean')) return failure('neither a pass nor a fail');
  const label = grades.every(({ pass }) => pass) ? labels.pass : labels.fail;
  return { label, rationale, details: score === undefined ? undefined : { score } };
}

/**
 * A judge's name from its scorer and grading models, so that the same scorer with another model counts as another
 * judge.
 */
export function gradedBy(scorer: string, models: string[]): string {
  return models.length > 0 ? `${scorer}:${unique(models).sort(byName).join('+')}` : scorer;
}

export function describeGrades(path: string, scorers: string[], options: ReadOptions): Notice {
  const grades = answerRules(options.task).takesScores ? [] : ['pass', 'fail'];
  return { notice: howGradesAreRead(path, scorers, options), scorers, grades };
}

function howGradesAreRead(path: string, scorers: string[], options: ReadOptions): Remark {
  const labels = passLabels(options);
  const { takesScores, expected } = answerRules(options.task);
  if (!labels && !takesScores)
    return {
      text: `${path}: no verdict was taken, as pass and fail are no labels of the task "${options.task.name}".`,
      terminal:
        'Make a task with `judgecheck task new` and import again with --task, or add --map pass=LABEL --map fail=LABEL.',
      page: 'Choose what each of them means.',
    };
  const reading =
    labels && !takesScores
      ? `read pass as "${labels.pass}" and fail as "${labels.fail}".`
      : `read each score as it stands, which must be ${expected}.`;
  if (options.scorer !== undefined || scorers.length < 2) return `${path}: ${reading}`;
  return {
    text: `${path}: ${reading} A verdict sums up ${listed(scorers, 30)}.`,
    terminal: '--scorer takes one alone.',
  };
}

export function noSuchScorer(where: string, scorer: string, scorers: string[]): InputError {
  return new InputError({
    where,
    problem: `this log has no scorer "${scorer}". Its scorers are ${listed(scorers, 30) || 'none'}.`,
  });
}

export function noScorerNamed(path: string, scorers: string[]): Notice {
  const notice = {
    text: `${path}: no verdict was taken. Its scorers are ${listed(scorers, 30)}.`,
    terminal: 'Name one with --scorer.',
    page: 'Choose one as the judge.',
  };
  return { notice, scorers };
}
