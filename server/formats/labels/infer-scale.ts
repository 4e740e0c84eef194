// With no task, a table's scale and labels are settled from its flags and from what people answered.
import { groupBy, remembered, unique } from '../../core/collections.js';
import { InputError, UsageError } from '../../core/errors.js';
import { inferRange, numberRange, readNumber } from '../../core/scales/interval.js';
import { inferLevels } from '../../core/scales/ordinal.js';
import { PAIRWISE } from '../../core/scales/pairwise.js';
import type { ScaleName, ScaleSpec, Unsettled } from '../../core/scales/rules.js';
import { bareScore } from '../../core/scales/written.js';
import { labelForTruth, truthValue } from '../../core/spelling.js';
import { byName, findName, labelKey, listed, shellWord } from '../../core/text.js';
import { excerpt } from '../table.js';
import type { TableAnswer } from './cells.js';
import type { LabelFlags } from './flags.js';
import { areNumbers, commonSpellings, obviousPositive } from './vocabulary.js';

/** A column with more different values than this holds text or scores, not labels. */
const MOST_LABELS = 50;
/** What scripts write for a score that they could not read. */
const FAILURE_CODES = [-1, 0, -99, 99, -999, 999];

/** `given` are the answers after `--map`, without the missing ones. */
type Inference = (given: TableAnswer[], declared: string[] | undefined, flags: LabelFlags) => ScaleSpec;

const INFERENCES: Record<ScaleName, Inference> = {
  nominal: inferLabels,
  ordinal: (...table) => inferScores(inferLevels, ...table),
  interval: (...table) => inferScores(inferRange, ...table),
  pairwise: () => PAIRWISE.usual,
};

export const inferScale: Inference = (given, declared, flags) =>
  INFERENCES[flags.scale ?? 'nominal'](given, declared, flags);

function inferLabels(given: TableAnswer[], declared: string[] | undefined, flags: LabelFlags): ScaleSpec {
  const usual = commonSpellings(
    given.map(({ text }) => text),
    labelKey,
  );
  const named = (flags.positive ?? []).flatMap((label) => usual.get(labelKey(label)) ?? []);
  const byPeople = given.flatMap(({ kind, text }) => (kind === 'judge' ? [] : text));
  const labels = declared ?? peoplesLabels(byPeople, named);
  refuseTooMany(labels);
  return { scale: 'nominal', labels, positive: choosePositive(labels, flags.positive, declared) };
}

/** People's different answers. Where some write yes and others 1 or "attempt", those are one label. */
function peoplesLabels(texts: string[], named: string[]): string[] {
  const spellings = commonSpellings(texts, labelKey);
  const all = [...spellings.values(), ...named.filter((label) => !spellings.has(labelKey(label)))];
  const words = all.filter((label) => truthValue(label) === undefined);
  if (words.length === 0) {
    const bySide = groupBy(all, truthValue);
    // Words for yes or no are merged only if both a yes and a no occur: on their own, "Y" and "1" may be two different
    // labels.
    if (bySide.size === 2) return [...bySide.values()].map(([commonest]) => commonest).sort(byName);
  }
  const isNegated = words.length === 2 && words.some((word) => /^(not|non|no)[\s_-]/.test(labelKey(word)));
  return unique(isNegated && obviousPositive(words) ? words : all).sort(byName);
}

function refuseTooMany(labels: string[]): void {
  if (labels.length <= MOST_LABELS) return;
  throw new InputError({
    problem: `People gave ${labels.length} different answers, such as "${excerpt(labels[0])}", and the limit is ${MOST_LABELS} labels.`,
    fix: areNumbers(labels)
      ? 'If they are scores, pass --scale interval.'
      : 'Name the columns that hold labels with --raters or --label.',
  });
}

function choosePositive(
  labels: string[],
  named: string[] | undefined,
  declared: string[] | undefined,
): string[] {
  if (!named) {
    const positive = obviousPositive(labels) ?? declared?.[0];
    return positive === undefined ? [] : [positive];
  }
  return named.map((typed) => {
    const label = findName(labels, typed) ?? labelForTruth(typed, labels, []);
    if (label !== undefined) return label;
    throw new InputError({
      problem: `--positive names "${typed}", which is not a label.`,
      fix: `The labels are ${listed(labels)}.`,
    });
  });
}

function inferScores(
  infer: (people: string[], judges: string[], levels?: string[]) => ScaleSpec | Unsettled,
  given: TableAnswer[],
  levels: string[] | undefined,
  flags: LabelFlags,
): ScaleSpec {
  const { scale } = flags;
  if (flags.positive) throw new UsageError({ problem: `--positive doesn't go with --scale ${scale}.` });
  if (flags.score)
    throw new UsageError({
      problem: '--score is for a score beside a yes-or-no verdict.',
      fix: `With --scale ${scale}, name the judge's column with --judge.`,
    });

  // With no levels to say what scores are out of, "4/5" isn't read.
  const bare = remembered((text: string) => bareScore(text, NaN) ?? text);
  const scoresOf = (isJudges: boolean): string[] =>
    unique(given.filter(({ kind }) => (kind === 'judge') === isJudges).map(({ text }) => bare(text)));
  const [people, judges] = [scoresOf(false), scoresOf(true)];
  const firstWith = (text?: string): TableAnswer | undefined => given.find((one) => bare(one.text) === text);

  const code = levels ? undefined : firstWith(findFailureCode(people, judges, flags));
  if (code)
    throw new InputError({
      where: code.where,
      problem: `${code.by} gives ${excerpt(code.text)}, which no person did. That may be its code for a failure.`,
      fix: `If so, pass --map "${excerpt(code.text)}=" to count it as failed. If it is a score, pass --map "${excerpt(code.text)}=${excerpt(code.text)}".`,
    });

  const spec = infer(people, judges, levels);
  if ('problem' in spec) throw unsettledScale(spec, firstWith(spec.answer), people);
  if (levels && spec.labels.length === 0 && flags.layout !== 'counts')
    throw new UsageError({ problem: `--labels doesn't go with --scale ${scale}, which takes any number.` });
  return spec;
}

/**
 * Finds one of `FAILURE_CODES` among the judges' scores where it can hardly be a score: their only negative one where
 * people gave none, one far above people's, or 0 where people's lie within 1 to 10.
 */
function findFailureCode(people: string[], judges: string[], { map = [] }: LabelFlags): string | undefined {
  const [least, most] = numberRange(people);
  const negatives = judges.filter((text) => (readNumber(text) ?? 0) < 0);
  return judges.find((text) => {
    const score = readNumber(text) ?? NaN;
    if (!FAILURE_CODES.includes(score) || map.some(([, to]) => readNumber(to) === score)) return false;
    if (score === 0) return least >= 1 && most <= 10;
    return score < 0
      ? least >= 0 && unique(negatives.map(readNumber)).length === 1
      : most > 0 && score > 4 * most;
  });
}

export function dropIt({ text }: TableAnswer): string {
  return `leave it out with --map ${shellWord(`${excerpt(text)}=`)}`;
}

function unsettledScale(why: Unsettled, culprit: TableAnswer | undefined, people: string[]): Error {
  if (!culprit) return new UsageError({ problem: `${why.problem}.` });
  const words = listed([...commonSpellings(people, labelKey).values()].sort(byName).map(excerpt), 11);
  const otherwise = why.instead
    ? ` Other levels go in --labels, and --scale ${why.instead} takes any number.`
    : '';
  return new InputError({
    where: culprit.where,
    problem: `"${excerpt(culprit.text)}" from ${culprit.by} ${why.problem}.`,
    fix: why.needsLevels
      ? `Words have no order of their own. Give ${words} theirs with --scale ordinal --labels LOWEST,…,HIGHEST.`
      : `Correct it, or ${dropIt(culprit)}.${otherwise}`,
  });
}
