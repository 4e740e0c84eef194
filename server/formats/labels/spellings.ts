// Spells the answers of a table as labels, and says which it took for what.
import { countBy, groupBy, remembered, unique } from '../../core/collections.js';
import { InputError } from '../../core/errors.js';
import type { Recoding } from '../../core/label-table.js';
import { SIDES } from '../../core/pair.js';
import { allWorded, type TerminalRemark } from '../../core/remark.js';
import { readNumber } from '../../core/scales/interval.js';
import type { ScaleSpec } from '../../core/scales/rules.js';
import { rulesFor, kindOf } from '../../core/scales/scales.js';
import { mapped, speller, type Speller } from '../../core/spelling.js';
import { answerRules, meantLabel, type Task } from '../../core/task.js';
import { byName, count, findName, labelKey } from '../../core/text.js';
import { excerpt, isMissing } from '../table.js';
import type { TableAnswer } from './cells.js';
import { quoted, warnOfNominal } from './doubts.js';
import type { LabelFlags } from './flags.js';
import { dropIt, inferScale } from './infer-scale.js';
import { commonSpellings, obviousPositive } from './vocabulary.js';

const MOST_READINGS = 11;

export interface SpelledAnswers {
  spec: ScaleSpec;
  /** The answers that count: without missing answers, fields and scores. */
  answers: TableAnswer[];
  recoded: Recoding[];
  warnings: string[];
}

/** For a table with no task. */
export function spellAnswers(cells: TableAnswer[], flags: LabelFlags): SpelledAnswers {
  const { map = [] } = flags;
  // Columns of votes are named by --labels, and --map can rename them.
  const typed = flags.layout === 'counts' ? flags.labels?.map((label) => mapped(label, map)) : flags.labels;
  const declared = typed && unique(typed).filter(Boolean);
  const said = cells.filter(({ kind }) => kind !== 'field' && kind !== 'score');
  const given = respelled(said, (written) => {
    const text = mapped(written, map);
    return isMissing(text) && findName(declared ?? [], text) === undefined ? undefined : text;
  });
  if (given.every(({ kind }) => kind === 'judge'))
    throw new InputError({ where: cells[0]?.where, problem: "the columns of people's labels are empty." });

  const spec = inferScale(given, declared, flags);
  const spell = remembered(spellerFor(spec, declared, flags));
  const strays = given.filter(({ text }) => spell(text) === undefined);
  refuseStrays(spec, strays, declared);

  // Without --labels, a judge's answer that no person used counts as a wrong answer, not as a failure.
  const isOpen = kindOf(spec).declares.includes('labels') && !declared;
  const usual = commonSpellings(
    strays.map(({ text }) => text),
    labelKey,
  );
  const answers = respelled(given, (text) => spell(text) ?? (isOpen ? usual.get(labelKey(text)) : undefined));
  const isPlain = (text: string): boolean =>
    (readNumber(text) !== undefined && rulesFor(spec).takesScores) ||
    findName(declared ?? [], text) !== undefined;
  const readings = describeReadings(
    unique(given.map(({ text }) => text)).filter((text) => !isPlain(text)),
    spell,
  );

  return {
    spec,
    answers,
    recoded: recodings(said, map),
    warnings: [
      ...allWorded(readings, 'terminal'),
      ...(kindOf(spec).declares.includes('labels')
        ? warnOfNominal(spec.labels, answers, flags)
        : warnOfFailures(spec, strays)),
    ],
  };
}

/** An answer that stays as it is isn't copied, as there may be a million. */
function respelled(answers: TableAnswer[], spell: Speller): TableAnswer[] {
  const spellOnce = remembered(spell);
  return answers.flatMap((answer) => {
    const text = spellOnce(answer.text);
    if (text === undefined) return [];
    return text === answer.text ? answer : { ...answer, text };
  });
}

function spellerFor(spec: ScaleSpec, declared: string[] = [], { positive, map = [] }: LabelFlags): Speller {
  // A label that is positive only by coming first says nothing of what "yes" means.
  const meansYes = positive || obviousPositive(spec.labels) ? spec.positive : [];
  const own = { ...spec, positive: meansYes };
  const [plain, afterMap] = [speller(own), speller(own, map)];
  const sides = kindOf(spec).isOfPairs ? declared : [];
  const namedSides = speller(
    own,
    sides.map((name, at) => [name, SIDES[at]]),
  );
  const isMapped = (text: string): boolean => map.some(([, to]) => to === text);
  // --map has been applied to whole answers, and is left to apply to their parts.
  return (text) =>
    (sides.length > 0 ? namedSides(text) : undefined) ?? (isMapped(text) ? plain : afterMap)(text);
}

/** A judge that answers in words has failed. A person's stray answer, or a number off the scale, is an error. */
function refuseStrays(spec: ScaleSpec, strays: TableAnswer[], declared = spec.labels): void {
  const { takesScores, expected } = rulesFor(spec);
  const stray = strays.find(
    ({ kind, text }) => kind !== 'judge' || (takesScores && readNumber(text) !== undefined),
  );
  if (!stray) return;
  const allowed = kindOf(spec).declares.includes('labels')
    ? `--labels (${declared.join(', ')})`
    : declared.join(', ');
  throw new InputError({
    where: stray.where,
    problem: `"${excerpt(stray.text)}" from ${stray.by} is not ${takesScores ? expected : `one of ${allowed}`}.`,
    fix: kindOf(spec).isOfPairs
      ? 'Give the names of A, B and tie in that order, as in --labels 1,2,0, or rename this one with --map FROM=TO.'
      : `Correct it, add it to --labels, rename it with --map FROM=TO, or ${dropIt(stray)}.`,
  });
}

function warnOfFailures(spec: ScaleSpec, strays: TableAnswer[]): string[] {
  const expected = kindOf(spec).isOfPairs ? 'A, B or tie' : rulesFor(spec).expected;
  return [...groupBy(strays, ({ by }) => by)].map(
    ([judge, own]) =>
      `${judge} failed on ${count(own.length, 'answer')} that can't be read as ${expected}, such as "${excerpt(own[0].text)}". --map FROM=TO reads one otherwise.`,
  );
}

/** Announces the answers that were read as a label of the task, but are neither its name nor its title. */
export function describeSpellings(task: Task, answers: string[], map?: [string, string][]): TerminalRemark[] {
  const { read } = answerRules(task);
  const titles = task.labels.map(({ title }) => title);
  const isPlain = (text: string): boolean => (read(text) ?? findName(titles, text)) !== undefined;
  const unusual = unique(answers).filter((text) => !isPlain(mapped(text, map)));
  return describeReadings(unusual, (text) => meantLabel(task, text, map));
}

function describeReadings(texts: string[], spell: Speller): TerminalRemark[] {
  const renamed = texts.filter((text) => labelKey(text) !== labelKey(spell(text) ?? text));
  if (renamed.length === 0) return [];
  const parts = [...groupBy(renamed, (text) => spell(text) ?? text)]
    .sort(([a], [b]) => byName(a, b))
    .map(([label, own]) => `${quoted(own.sort(byName), 3)} as "${label}"`);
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
