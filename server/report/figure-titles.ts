// What each figure is called and how it is written, in the order of the tables.
import { typedKeys } from '../core/collections.js';
import type { Figure } from '../core/figure.js';
import { listed } from '../core/text.js';
import type { AtThreshold, Figures } from '../estimate/figures/figure-types.js';
import type { PairAgreement, PeopleAgreement, ScoreName } from '../estimate/scales/figure-names.js';
import { cell, decimal, percent, plain, type Format } from './numbers.js';

export type FigureName = ScoreName | keyof PeopleAgreement | keyof PairAgreement | keyof AtThreshold;
export type SomeFigures = Partial<Record<FigureName, Figure>>;

interface Title {
  title: string;
  /** For a column, and for the middle of a sentence. */
  short: string;
  inText: string;
  format: Format;
  /** One sentence, short enough to stand beside the figure in a terminal. */
  meaning: string;
}

function titled(title: string, meaning: string, inText = title.toLowerCase(), format = decimal): Title {
  return { title, meaning, inText, short: inText[0].toUpperCase() + inText.slice(1), format };
}

const AMONG_PEOPLE = 'How far people agree with each other beyond chance.';

export const TITLES: Record<FigureName, Title> = {
  agreement: titled('Agreement', 'How often two people give the same answer.', 'agreement', percent),
  fleissKappa: titled("Fleiss' kappa", AMONG_PEOPLE, "Fleiss' kappa"),
  krippendorffAlpha: titled("Krippendorff's alpha", AMONG_PEOPLE, 'alpha'),
  gwetAc1: titled("Gwet's AC1", 'Like kappa, but not held down by a rare label.', 'AC1'),
  icc: titled('Intraclass correlation, ICC(1)', 'The share of the variance that lies between items.', 'ICC'),

  spearman: titled("Spearman's correlation", 'Ranking as people do: 0 is guessing, 1 perfect.', 'Spearman'),
  kendall: titled("Kendall's tau-b", 'Pairs in people’s order, less those reversed.', 'Kendall'),
  pearson: titled("Pearson's correlation", 'How near the scores lie to a straight line.', 'Pearson'),
  bias: titled('Bias (judge minus people)', 'How much higher than people it scores, on average.', 'bias'),
  meanAbsoluteError: titled('Mean absolute error', 'How far from people it is, on average.'),
  weightedKappa: titled('Weighted kappa', 'Kappa that counts a near miss for less.'),
  withinOne: titled(
    'Within one level',
    'How often it is at most one level off.',
    'within one level',
    percent,
  ),

  accuracy: titled('Accuracy', "How often it gives people's answer.", 'accuracy', percent),
  balancedAccuracy: titled(
    'Balanced accuracy',
    'The mean of recall and specificity.',
    'balanced accuracy',
    percent,
  ),
  cohenKappa: titled("Cohen's kappa", 'Agreement beyond chance: 0 is guessing, 1 perfect.', 'kappa'),
  precision: titled('Precision', 'The share of its positives that people confirm.'),
  recall: titled('Recall', "The share of people's positives that it finds."),
  specificity: titled('Specificity', "The share of people's negatives that it clears."),
  f1: titled('F1', 'High if it misses few positives and invents few.', 'F1'),
  macroF1: titled('Macro-F1', 'High if it misses and invents few of each label.', 'macro-F1'),
  mcc: titled('MCC', "The correlation of its labels with people's.", 'MCC'),
  auc: titled('AUC of its score', 'How often a positive outscores a negative.', 'AUC'),
  bestThreshold: titled(
    'Best threshold of its score',
    'The score from which saying yes does best.',
    'best threshold',
    plain,
  ),

  agreementWithTies: titled(
    'Agreement with ties',
    'How often two votes match, ties included.',
    'agreement with ties',
    percent,
  ),
  agreementWithoutTies: titled(
    'Agreement without ties',
    'How often two votes match when neither is a tie.',
    'agreement without ties',
    percent,
  ),
  positionConsistency: titled(
    'Same answer in both orders',
    'How often swapping the replies changes nothing.',
    'consistency across orders',
    percent,
  ),
  firstPreference: titled(
    'Picks the reply shown first',
    '50% means that the order plays no part.',
    'taste for the first reply',
    percent,
  ),
  longerPreference: titled(
    'Picks the longer reply',
    'How often its winner is the longer reply.',
    'taste for the longer reply',
    percent,
  ),
  peopleLongerPreference: titled(
    'People pick the longer reply',
    'How often their winner is the longer reply.',
    "people's taste for length",
    percent,
  ),
  longerPreferenceGap: titled(
    'Longer reply, judge minus people',
    'Above 0, it likes length more than people do.',
    'gap in the taste for length',
    percent,
  ),
};

/** The names of the figures that are there. */
export function namesIn(figures: SomeFigures): FigureName[] {
  return typedKeys(TITLES).filter((name) => figures[name] !== undefined);
}

export function figureCell(figures: SomeFigures | null | undefined, name: FigureName): string {
  const figure = figures?.[name];
  const { format } = TITLES[name];
  // A score of 1 means only that no error was seen, which says little if the label is rare. So the interval's low
  // end is shown first.
  const isUnerring =
    figure?.value === 1 && figure.low !== null && figure.low < 1 && ERROR_RATES.includes(name);
  return `${isUnerring ? `at least ${format(figure.low ?? 0)}: ` : ''}${cell(figure, format)}`;
}

const ERROR_RATES: FigureName[] = ['precision', 'recall', 'specificity'];

/** With a tolerance, people agree without giving the same answer, and the name must say so. */
export function titleInText(name: FigureName, tolerance: number | null): string {
  if (name === 'withinOne') return 'agreement within 1';
  return name === 'agreement' && tolerance ? `agreement within ${tolerance}` : TITLES[name].inText;
}

export interface LevelWords {
  noun: string;
  word: string;
  format: Format;
}

/** The name and number format of the run's overall result: a rate, a mean score or a win rate. */
export function levelWords({
  main,
  positive = [],
}: Pick<Figures, 'main'> & { positive?: string[] }): LevelWords {
  const words = {
    correctedRate: { noun: `${listed(positive) || 'positive'} rate`, word: 'rate', format: percent },
    correctedMean: { noun: 'mean score', word: 'mean', format: decimal },
    winRate: { noun: 'win rate of A', word: 'win rate', format: percent },
  };
  return words[main.level];
}

/** A figure's meaning in one report. With a tolerance, people agree without giving the same answer. */
export function explainFigure(name: FigureName, tolerance: number | null): string {
  if (name === 'agreement' && tolerance) return `How often two people are at most ${tolerance} apart.`;
  return TITLES[name].meaning;
}
