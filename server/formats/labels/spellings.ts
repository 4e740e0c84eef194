// With no task, the labels are what people answered. This settles them, and spells every answer as one.
import { countBy, groupBy, unique } from '../../core/collections.js';
import { InputError } from '../../core/errors.js';
import type { Recoding } from '../../core/label-table.js';
import { allWorded, type TerminalRemark } from '../../core/remark.js';
import { inferRange } from '../../core/scales/interval.js';
import { inferLevels } from '../../core/scales/ordinal.js';
import type { ScaleName } from '../../core/scales/rules.js';
import { labelForTruth, leadingLabel, mapped, truthValue } from '../../core/spelling.js';
import { byName, findName, labelKey, listed } from '../../core/text.js';
import { excerpt, isMissing } from '../table.js';
import type { Spelled, TableAnswer } from './answers.js';
import { quoted, warnOfAnswers, warnOfLabels, warnOfNumbers, warnOfSlips } from './doubts.js';
import type { LabelFlags } from './flags.js';
import { spellScores } from './scale-answers.js';
import { areNumbers, commonSpellings, obviousPositive } from './vocabulary.js';
import { spellVotes } from './votes.js';

/** A column with more different values than this holds text or scores, not labels. */
const MOST_LABELS = 50;
const MOST_READINGS = 11;

type Speller = (given: TableAnswer[], declared: string[] | undefined, flags: LabelFlags) => Spelled;

const SPELLERS: Record<ScaleName, Speller> = {
  nominal: spellLabels,
  ordinal: (...table) => spellScores(inferLevels, ...table),
  interval: (...table) => spellScores(inferRange, ...table),
  pairwise: spellVotes,
};

export interface SpelledAnswers extends Omit<Spelled, 'meanings'> {
  recoded: Recoding[];
}

export function spellAnswers(cells: TableAnswer[], flags: LabelFlags): SpelledAnswers {
  // Columns of votes are named by --labels, and --map can rename them.
  const typed =
    flags.layout === 'counts' ? flags.labels?.map((label) => mapped(label, flags.map)) : flags.labels;
  const declared = typed && unique(typed).filter(Boolean);
  const mapping = new Map(flags.map?.map(([from, to]) => [labelKey(from), to]));
  const said = cells.filter(({ kind }) => kind !== 'field' && kind !== 'score');
  const given = said
    .map((answer) =>
      mapping.size === 0 ? answer : { ...answer, text: mapping.get(labelKey(answer.text)) ?? answer.text },
    )
    .filter(({ text }) => !isMissing(text) || findName(declared ?? [], text) !== undefined);
  if (given.every(({ kind }) => kind === 'judge'))
    throw new InputError({ where: cells[0]?.where, problem: "the columns of people's labels are empty." });

  const { spec, answers, meanings, warnings } = SPELLERS[flags.scale ?? 'nominal'](given, declared, flags);
  return {
    spec,
    answers,
    recoded: recodings(said, flags.map ?? []),
    warnings: [...allWorded(describeReadings(meanings), 'terminal'), ...warnings],
  };
}

function spellLabels(given: TableAnswer[], declared: string[] | undefined, flags: LabelFlags): Spelled {
  const byPeople = given.filter(({ kind }) => kind !== 'judge');
  const usual = commonSpellings(
    given.map(({ text }) => text),
    labelKey,
  );
  const named = (flags.positive ?? []).flatMap((label) => usual.get(labelKey(label)) ?? []);
  const labels =
    declared ??
    peoplesLabels(
      byPeople.map(({ text }) => text),
      named,
    );
  refuseTooMany(labels);
  const positive = choosePositive(labels, flags.positive, declared);

  // A label that is positive only by coming first says nothing of what "yes" means.
  const meansYes = flags.positive || obviousPositive(labels) ? positive : [];
  const byKey = new Map(labels.map((label) => [labelKey(label), label]));
  const find = (text: string): string | undefined =>
    (labels.includes(text) ? text : byKey.get(labelKey(text))) ?? labelForTruth(text, labels, meansYes);
  const meant = (text: string): string =>
    find(text) ??
    leadingLabel(text, (start) => find(mapped(start, flags.map))) ??
    usual.get(labelKey(text)) ??
    text;
  const meanings = new Map(unique(given.map(({ text }) => text)).map((text) => [text, meant(text)]));
  const spelled = (text: string): string => meanings.get(text) ?? text;
  refuseStray(
    labels,
    byPeople.find(({ text }) => !labels.includes(spelled(text))),
  );

  const answers = given
    .map((answer) =>
      spelled(answer.text) === answer.text ? answer : { ...answer, text: spelled(answer.text) },
    )
    .filter(({ text }) => !declared || declared.includes(text));
  return {
    spec: { scale: 'nominal', labels, positive },
    answers,
    meanings,
    warnings: [
      ...warnOfAnswers(labels, answers),
      ...(flags.scale ? [] : warnOfNumbers(labels)),
      ...(declared ? [] : [...warnOfLabels(labels), ...warnOfSlips(labels, answers)]),
    ],
  };
}

/** People's different answers. Where some write yes and others 1 or "attempt", those are one label. */
function peoplesLabels(texts: string[], named: string[]): string[] {
  const spellings = commonSpellings(texts, labelKey);
  const all = [...spellings.values(), ...named.filter((label) => !spellings.has(labelKey(label)))];
  const words = all.filter((label) => truthValue(label) === undefined);
  if (words.length === 0) {
    const bySide = groupBy(all, truthValue);
    // A lone "Y" and "1" may well be opposites, so both sides must be there.
    if (bySide.size === 2) return [...bySide.values()].map(([commonest]) => commonest).sort(byName);
  }
  const isNegated = words.length === 2 && words.some((word) => /^(not|non|no)[\s_-]/.test(labelKey(word)));
  return unique(isNegated && obviousPositive(words) ? words : all).sort(byName);
}

/** Announces the answers that were read as a label of another name. */
export function describeReadings(meanings: Map<string, string>): TerminalRemark[] {
  const guessed = [...meanings].filter(([text, label]) => labelKey(text) !== labelKey(label));
  if (guessed.length === 0) return [];
  const parts = [...groupBy(guessed, ([, label]) => label)]
    .sort(([a], [b]) => byName(a, b))
    .map(([label, own]) => `${quoted(own.map(([text]) => text).sort(byName), 3)} as "${label}"`);
  const shown = parts.length > MOST_READINGS ? [...parts.slice(0, 3), 'and others alike'] : parts;
  return [{ text: `Read ${shown.join('; ')}.`, terminal: '--map FROM=TO reads an answer otherwise.' }];
}

function recodings(cells: TableAnswer[], map: [string, string][]): Recoding[] {
  if (map.length === 0) return [];
  const counts = countBy(cells, ({ text }) => labelKey(text));
  return map
    .map(([from, to]) => ({ from, to, answers: counts.get(labelKey(from)) ?? 0 }))
    .filter(({ answers }) => answers > 0);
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

function refuseStray(labels: string[], stray: TableAnswer | undefined): void {
  if (!stray) return;
  throw new InputError({
    where: stray.where,
    problem: `"${excerpt(stray.text)}" from ${stray.by} is not one of --labels (${labels.join(', ')}).`,
    fix: `Correct it, add it to --labels, or pass --map "${excerpt(stray.text)}=LABEL".`,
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
