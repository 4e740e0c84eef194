// Warnings of labels that a table may not mean as they were read.
// These warnings go into the report's bundle, which may be published, so they name no file.
import { countBy, groupBy, unique } from '../../core/collections.js';
import { byName, count, labelKey, listed, shellWord } from '../../core/text.js';
import { excerpt } from '../table.js';
import type { TableAnswer } from './cells.js';
import type { LabelFlags } from './flags.js';
import { soundsLikeAJudge } from './names.js';
import { areNumbers, lookalikes } from './vocabulary.js';

/** In a smaller table, or one with more rare labels, a label that comes once is nothing odd. */
const FEWEST_ANSWERS_FOR_SLIPS = 40;
const MOST_SLIPS = 3;

export function quoted(texts: string[], most?: number): string {
  return listed(
    texts.map((text) => `"${excerpt(text)}"`),
    most,
  );
}

export function warnOfNominal(labels: string[], answers: TableAnswer[], flags: LabelFlags): string[] {
  return [
    ...warnOfAnswers(labels, answers),
    ...(flags.scale ? [] : warnOfNumbers(labels)),
    ...(flags.labels ? [] : [...warnOfLabels(labels), ...warnOfSlips(labels, answers)]),
  ];
}

function warnOfAnswers(labels: string[], answers: TableAnswer[]): string[] {
  const strays = groupBy(
    answers.filter(({ text }) => !labels.includes(text)),
    ({ by }) => by,
  );
  return [
    ...[...strays].map(
      ([judge, own]) =>
        `${judge} gave ${count(own.length, 'answer')} that no person used (${quoted(unique(own.map(({ text }) => text)).sort(byName))}), which count against it. ` +
        'Use --map FROM=TO to read one as a label, or --labels to count them as failed.',
    ),

    ...lookalikes(labels).map(
      (alike) =>
        `The labels ${quoted(alike)} look alike but count as different. Use --map FROM=TO if they are one.`,
    ),
  ];
}

function warnOfNumbers(labels: string[]): string[] {
  if (labels.length <= 2 || !areNumbers(labels)) return [];
  return [
    'The labels are numbers, but count as unordered, so a near miss is as wrong as a far one. If they are a scale, pass --scale ordinal or --scale interval.',
  ];
}

/** Words that stand for no answer in some tools, and are a real label in others. */
function warnOfLabels(labels: string[]): string[] {
  const doubtful = labels.filter((label) =>
    [
      'none',
      'nil',
      'undefined',
      'skip',
      'skipped',
      '-',
      '--',
      '.',
      '?',
      '-1',
      '-99',
      '#ref!',
      '#value!',
    ].includes(labelKey(label)),
  );
  return doubtful
    .filter((label) => label !== '-1' || labels.length === 3)
    .map(
      (label) =>
        `"${label}" counts as a label. If it means that there is no answer, pass --map ${/^\w+$/.test(label) ? `${label}=` : `"${label}="`}`,
    );
}

/** A word that comes once among many answers is likelier a slip than a label. */
function warnOfSlips(labels: string[], answers: TableAnswer[]): string[] {
  if (answers.length < FEWEST_ANSWERS_FOR_SLIPS || labels.length <= 2 || areNumbers(labels)) return [];
  const uses = countBy(answers, ({ text }) => text);
  const lone = labels.filter((label) => uses.get(label) === 1);
  if (lone.length > MOST_SLIPS) return [];
  return lone.map(
    (label) =>
      `"${excerpt(label)}" comes only once, and counts as a label. If it is a slip, pass --map ${shellWord(`${label}=LABEL`)}.`,
  );
}

export function warnOfNames(answers: TableAnswer[]): string[] {
  return unique(answers.flatMap(({ kind, by }) => (kind === 'person' ? by : [])))
    .filter(soundsLikeAJudge)
    .map(
      (name) =>
        `A rater counts as a person but is named like a judge. If "${name}" is one, pass it to --judge.`,
    );
}
