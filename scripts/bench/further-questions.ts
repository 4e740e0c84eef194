// Whether a question's figures stay right on a sample that was drawn for another question.
import { randomNormal } from 'd3-random';
import { mean } from 'simple-statistics';
import type { LabelTable } from '../../server/core/label-table.js';
import type { ScaleSpec } from '../../server/core/scales/rules.js';
import type { Result } from './harness.js';
import { NO, simulateRun, trueKappa, trueRate, YES, type Errors, type Turn } from './simulated-run.js';
import { ONE_TO_FIVE, trueSpearman } from './simulated-scores.js';
import { population, type SimulatedStudy } from './simulated-study.js';
import {
  largestBias,
  lowestCoverage,
  printRows,
  runLevel,
  runScores,
  runTrials,
  type Row,
} from './trials.js';

/** The first question has a rare positive label, so that its sample is far from a plain random one. */
const FIRST_RATE = 0.15;
const FIRST_JUDGES: Errors[] = [() => [0.1, 0.05], (difficulty) => [0.2 * difficulty, 0.2 * difficulty]];
const JUDGE = 'own judge';

interface Question {
  spec?: ScaleSpec;
  /** A turn's reference and verdict, given whether its answer to the first question is yes. */
  answer(firstIsYes: boolean, random: () => number): [reference: string, verdict: string];
}

function yesOrNo(rates: [ifYes: number, ifNo: number], miss: number, falseAlarm: number): Question {
  return {
    answer(firstIsYes, random) {
      const isYes = random() < rates[firstIsYes ? 0 : 1];
      const saysYes = isYes !== random() < (isYes ? miss : falseAlarm);
      return [isYes ? YES : NO, saysYes ? YES : NO];
    },
  };
}

const SCORES: Question = {
  spec: ONE_TO_FIVE,
  answer(firstIsYes, random) {
    const normal = randomNormal.source(random)();
    const level = (score: number): number => Math.min(5, Math.max(1, Math.round(score)));
    const reference = level((firstIsYes ? 3.8 : 2.8) + normal());
    return [`${reference}`, `${level(reference + 0.3 + 0.7 * normal())}`];
  },
};

const OPPOSED = yesOrNo([0.02, 0.3], 0.1, 0.05);
const balanced = (study: SimulatedStudy): SimulatedStudy => study.drawBalanced(240);

const CASES: [name: string, question: Question, draw: typeof balanced][] = [
  ['goes with the first; judge 1% / 1%', yesOrNo([0.8, 0.2], 0.01, 0.01), balanced],
  ['rare, 9% yes; judge 10% / 3%', yesOrNo([0.02, 0.1], 0.1, 0.03), balanced],
  [
    'opposed to the first; mined, then grown',
    OPPOSED,
    (study) => study.drawBalanced(96).mine(48).drawBalanced(96),
  ],
  [
    'opposed to the first; aimed at the first',
    OPPOSED,
    (study) => study.drawBalanced(96).drawAimed(144, 'difference'),
  ],
  ['scores from 1 to 5', SCORES, balanced],
];

/** The first question’s table with a further one’s answers, as a study reads it. */
function asFurther(first: LabelTable, turns: Turn[], { spec }: Question): LabelTable {
  const items = first.items.map((item) => {
    const { reference, verdicts } = turns[Number(item.id)];
    return { ...item, reference, ratings: new Map(), verdicts: new Map([[JUDGE, verdicts[0]]]) };
  });
  const design = { ...first.design, samplingJudge: null, firstQuestion: { task: 'first', sideGroups: [] } };
  return { ...first, ...spec, judges: [JUDGE], items, design };
}

function measure([name, question, draw]: (typeof CASES)[number]): Row {
  const hasScores = question.spec !== undefined;
  let turns: Turn[] = [];
  const figures = runTrials({
    simulate(random) {
      const run = simulateRun(FIRST_RATE, FIRST_JUDGES, random);
      turns = run.map((turn) => {
        const [reference, verdict] = question.answer(turn.reference === YES, random);
        return { ...turn, reference, verdicts: [verdict] };
      });
      return population(run);
    },
    truth: () =>
      hasScores
        ? [trueSpearman(turns), mean(turns.map(({ reference }) => Number(reference)))]
        : [trueKappa(turns), trueRate(turns)],
    play(study) {
      const table = asFurther(draw(study).table(), turns, question);
      const scores = runScores(table);
      return [scores?.cohenKappa ?? scores?.spearman, runLevel(table)];
    },
  });
  return { name: [name], figures };
}

export function furtherQuestions(): Result[] {
  const all = printRows(
    'A further question on a sample of 240',
    ['Question', 'Kappa or Spearman', 'Corrected rate or mean'],
    CASES.map(measure),
  );
  return [
    largestBias('Largest bias on a further question', all),
    lowestCoverage('Lowest coverage on a further question', all),
  ];
}
