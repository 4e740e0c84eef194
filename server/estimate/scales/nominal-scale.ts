// Unordered labels: how they are coded, and which figures they have.
import { mapValues, unique, withLazy } from '../../core/collections.js';
import type { Estimate, Figure } from '../../core/figure.js';
import type { LabelTable } from '../../core/label-table.js';
import { nominalRules, mostFrequent } from '../../core/scales/nominal.js';
import { byName } from '../../core/text.js';
import { countMatching } from '../../stats/alt-test.js';
import { pairAgreement, type Confusion, tabulate } from '../../stats/cohen-kappa.js';
import { groupAgreement } from '../../stats/group-agreement.js';
import { detectionScores, judgeScores } from '../../stats/judge-scores.js';
import { difference } from '../../stats/ratio.js';
import { bootstrap, type Evidence } from '../bootstrap.js';
import type { Statistic, Random, Phantoms, Donor } from '../statistic.js';
import { referenceAndVerdicts } from '../usable.js';
import {
  blindToConstantJudge,
  confusionMatrix,
  errorsAsReferencesFall,
  meanValue,
  referenceThenOthers,
} from './common.js';
import type { PeopleAgreement, Scores } from './figure-names.js';
import { type Scale } from './scale.js';

/** Judges' answers that are no label get a column each up to this many, and share one beyond. */
const MOST_STRAY_ANSWERS = 20;

type Scoring<Name extends string> = (confusion: Confusion) => Record<Name, Estimate>;

export function nominalScale(table: LabelTable, judges: readonly string[]): Scale {
  const { labels, positive } = table;
  const answers = [...labels, ...strayAnswers(table, judges)];
  const codes = new Map(answers.map((answer, code) => [answer, code]));
  const code = (answer: string): number => codes.get(answer) ?? labels.length;
  const positiveCodes = positive.map(code);
  const shape = { labels: labels.length, answers: answers.length };

  const ofOneJudge = <Name extends string>(scoring: Scoring<Name>): Statistic<Record<Name, Figure>> => ({
    row: referenceThenOthers,
    measure: (rows, weights) => scoring(tabulate(rows, weights, shape)),
  });
  const secondMinusFirst = <Name extends string>(
    scoring: Scoring<Name>,
  ): Statistic<Record<Name, Figure>> => ({
    row: referenceThenOthers,
    measure(rows, weights) {
      const first = scoring(tabulate(rows, weights, shape, 1));
      const second = scoring(tabulate(rows, weights, shape, 2));
      return mapValues(second, (estimate, name) => difference(first[name], estimate));
    },
  });
  const allScores = (confusion: Confusion): ReturnType<typeof judgeScores> =>
    judgeScores(confusion, positiveCodes);
  const forEachLabel = <Value>(compute: (positive: number[]) => Value): Record<string, Value> =>
    Object.fromEntries(labels.map((label) => [label, compute([code(label)])]));
  const recallByLabel: Scoring<string> = (confusion) =>
    forEachLabel((label) => detectionScores(confusion, label).recall);

  function score(evidence: Evidence): Scores {
    const scores = bootstrap(evidence, ofOneJudge(allScores));
    return {
      ...blindToConstantJudge(evidence, scores, ['cohenKappa', 'mcc', 'recall', 'specificity']),
      n: scores.accuracy.n,
      confusion: confusionMatrix(evidence, labels, answers),
    };
  }

  return {
    ...nominalRules(table),
    code,
    phantoms: nominalPhantoms(labels.length),
    classify: (verdict) => (positive.length === 0 ? `label ${verdict}` : String(positive.includes(verdict))),
    main: {
      amongPeople: 'fleissKappa',
      betweenTwo: 'cohenKappa',
      judge: ['cohenKappa', 'f1'],
      level: 'correctedRate',
    },

    amongPeople: amongPeople(labels.length),
    betweenTwo: { ...ofOneJudge(pairAgreement), row: ({ ratings }) => ratings },
    scoring: () => ofOneJudge(allScores),
    score,
    details: (evidence) =>
      withLazy(
        {},
        { perLabel: () => forEachLabel((label) => bootstrap(evidence, ofOneJudge(onLabel(label)))) },
      ),
    ceiling: ofOneJudge((confusion) => {
      const { agreement, cohenKappa } = pairAgreement(confusion);
      return { cohenKappa, accuracy: agreement, f1: detectionScores(confusion, positiveCodes).f1 };
    }),
    mainScore: (rows, weights, judge) => pairAgreement(tabulate(rows, weights, shape, judge)).cohenKappa,
    level:
      positive.length > 0 ? meanValue((reference) => Number(positiveCodes.includes(reference))) : NO_RATE,
    forLevel: referenceAndVerdicts(),
    nameLevel: (judgeRate, correctedRate) => ({ judgeRate, correctedRate }),

    differences(evidence) {
      const { f1, cohenKappa, accuracy, recall, specificity } = bootstrap(
        evidence,
        secondMinusFirst(allScores),
      );
      return {
        n: accuracy.n,
        recallDifference: recall,
        specificityDifference: specificity,
        f1Difference: f1,
        kappaDifference: cohenKappa,
        accuracyDifference: accuracy,
        labelRecallDifferences: bootstrap(evidence, secondMinusFirst(recallByLabel)),
      };
    },
    // Each label's recall, and never F1, which a judge that always gives the common label can max out.
    criteria: (rows, weights, judge) => recallByLabel(tabulate(rows, weights, shape, judge)),
    worstErrors(evidence) {
      const wrongFor = (reference: number): number =>
        code(labelAgainst(table, labels[reference], []) ?? labels[reference]);
      const hasSides = positive.length > 0 && positive.length < labels.length;
      if (!hasSides) return errorsAsReferencesFall(evidence, wrongFor);
      return labels.map((label, reference) => ({
        reference,
        verdict: wrongFor(reference),
        share: shareOfErrors(table, label),
      }));
    },
    closeness: countMatching,
    against: (answer, given) => labelAgainst(table, answer, given),
  };
}

const NO_RATE: Scale['level'] = {
  row: () => [],
  measure: () => ({ level: { value: null, reason: 'no label is named as positive' } }),
};

function strayAnswers({ labels, items }: LabelTable, judges: readonly string[]): string[] {
  const given = unique(judges.flatMap((judge) => items.flatMap(({ verdicts }) => verdicts.get(judge) ?? [])));
  const strays = given.filter((answer) => !labels.includes(answer)).sort(byName);
  return strays.length > MOST_STRAY_ANSWERS ? ['(other answers)'] : strays;
}

function onLabel(label: number[]): Scoring<'precision' | 'recall' | 'f1'> {
  return (confusion) => {
    const { precision, recall, f1 } = detectionScores(confusion, label);
    return { precision, recall, f1 };
  };
}

function amongPeople(labels: number): Statistic<PeopleAgreement> {
  return {
    row({ ratings }) {
      const counts = new Array<number>(labels).fill(0);
      for (const label of ratings) counts[label]++;
      return counts;
    },
    measure: groupAgreement,
    counts: ({ ratings }) => ratings.length > 1,
  };
}

/**
 * A label that contradicts `answer`: negative for a positive one and the reverse, where there is such a label. Among
 * those, it prefers the one that people gave most often.
 */
function labelAgainst({ labels, positive }: LabelTable, answer: string, given: string[]): string | undefined {
  const commonest = mostFrequent(given);
  const commonestFirst = [...labels.filter((label) => commonest.includes(label)), ...labels];
  const others = commonestFirst.filter((label) => label !== answer);
  return others.find((label) => positive.includes(label) !== positive.includes(answer)) ?? others.at(0);
}

/** The share of failures that count as errors on this reference, so that half are misses and half false alarms. */
function shareOfErrors({ labels, positive }: LabelTable, label: string): number {
  const alike = labels.filter((other) => positive.includes(other) === positive.includes(label)).length;
  return 0.5 / alike;
}

const pick = (choices: number, random: Random): number => Math.floor(random() * choices);

/** Phantoms for unordered labels, which are coded from 0. */
function nominalPhantoms(labels: number): Phantoms {
  return {
    size: Math.min(1, 2 / labels),
    imagine(donor, random) {
      const { verdicts, ratings, score, vote, isInside } = donor.answers;
      const reference = imagineReference(donor, labels, random);
      const anyLabel = (): number => pick(labels, random);
      const isUnanimous = random() < 0.5;
      return {
        reference,
        verdicts: verdicts.map((verdict, judge) => (donor.isFixed[judge] ? verdict : anyLabel())),
        ratings: ratings.map(() => (isUnanimous ? reference : anyLabel())),
        score,
        vote,
        isInside,
      };
    },
  };
}

/** Half of the time the class's verdict is right. Where two judges differ, one of them is. */
function imagineReference({ classVerdicts }: Donor, labels: number, random: Random): number {
  const verdicts = classVerdicts.filter((code) => code < labels);
  if (verdicts.length === 0 || labels === 1) return pick(labels, random);
  if (verdicts.length === 2) return verdicts[pick(2, random)];
  const [verdict] = verdicts;
  if (random() < 0.5) return verdict;
  const anyOther = verdict + 1 + pick(labels - 1, random);
  return anyOther % labels;
}
