import type { Figure } from '../../core/figure.js';
import { designOf, type LabelTable } from '../../core/label-table.js';
import { count, listed } from '../../core/text.js';
import { percent, withInterval } from '../numbers.js';
import type { Comparison, Differences } from './comparison.js';

const UNSURE = 'too few labels to tell';
type Finding = 'better' | 'no worse' | 'worse' | typeof UNSURE;

export interface Conclusion {
  conclusion: Finding;
  /** Where the draw is unknown, so that no labels could decide for the whole run: the same rule on the labelled items. */
  sampleConclusion: Finding | null;
  /** Better or no worse, with every model validated: what `--require-no-worse` asks for. */
  safeToSwitch: boolean;
  summary: string[];
}

interface Evidence extends Omit<Comparison, keyof Conclusion> {
  /** The differences that decide, as they are and with the second judge's failures wrong. */
  paired: Differences | null;
  strict: Differences | null;
  isConstant: boolean;
  coveredShare: number | null;
}

const recallsIn = (differences: Differences | null): Figure[] =>
  Object.values(differences?.labelRecallDifferences ?? {});

/**
 * Rests on each label's recall (with two labels: recall and specificity), never on F1, which a judge
 * that always gives the common label can max out. To pass, the second judge's failures count as wrong.
 */
function decide(evidence: Evidence): [finding: Finding, because: string] {
  const { margin, coveredShare } = evidence;
  const [, second] = evidence.judges;
  const [paired, strict] = [recallsIn(evidence.paired), recallsIn(evidence.strict ?? evidence.paired)];
  const losesOver = (limit: number, figures: Figure[]): boolean =>
    figures.some(({ high }) => high !== null && high < -limit);

  if (!evidence.paired) return [UNSURE, `There is no whole-run figure, as ${evidence.populationReason}.`];
  if (losesOver(margin, paired))
    return ['worse', `At least one of them is more than the margin of ${margin} lower.`];
  if (second.unjudged > 0)
    return [
      UNSURE,
      `${second.name} has not been run on ${count(second.unjudged, 'labelled item')}: judge those first.`,
    ];
  if (losesOver(margin, strict))
    return ['worse', `With its failures counted as wrong, it loses more than the margin of ${margin}.`];
  if (coveredShare !== null && coveredShare < 1 - margin)
    return [
      UNSURE,
      'More of the run than the margin lies in strata with no labelled item. Label more, or grow the sample without --where.',
    ];
  if (evidence.isConstant)
    return [UNSURE, `${second.name} gives every labelled item the same label, which can't pass.`];
  if (![...paired, ...strict].every(({ low }) => low !== null && low >= -margin))
    return [UNSURE, `A loss of more than the margin of ${margin} can't be ruled out without more labels.`];
  // A sure loss rules out "better", or each of two judges could be better than the other.
  if (losesOver(1e-9, strict))
    return ['no worse', `At least one is surely lower, but none by more than the margin of ${margin}.`];
  return strict.some(({ low }) => (low ?? 0) > 1e-9)
    ? ['better', `None is more than ${margin} lower, and at least one is surely higher.`]
    : ['no worse', `None is more than the margin of ${margin} lower.`];
}

function inWords({ labelRecallDifferences }: Differences, { labels, positive }: LabelTable): string {
  const nameOf = (label: string): string =>
    labels.length > 2 ? `recall of ${label}` : positive.includes(label) ? 'recall' : 'specificity';
  return listed(
    Object.entries(labelRecallDifferences).map(
      ([label, figure]) => `${nameOf(label)} by ${withInterval(figure)}`,
    ),
    9,
  );
}

export function conclude(evidence: Evidence, table: LabelTable): Conclusion {
  const { paired, strict, coveredShare, notValidated, heldOut } = evidence;
  const [first, second] = evidence.judges;
  const isDrawKnown = designOf(table) !== undefined;
  const [finding, because] = decide(evidence);
  const found =
    finding === UNSURE
      ? `There are too few labels to tell whether ${second.name} can replace ${first.name}`
      : `${second.name} is ${finding} than ${first.name}`;
  const summary = [
    isDrawKnown ? `${found}.` : `${found} on the labelled items.`,
    paired && `On ${isDrawKnown ? 'the whole run' : 'those'} it changes ${inWords(paired, table)}.`,
    strict &&
      second.failed > 0 &&
      `It failed on ${count(second.failed, 'labelled item')}; with those wrong, it changes ${inWords(strict, table)}.`,
    because,
    !isDrawKnown && `Nothing follows for the whole run, as ${evidence.populationReason}.`,
    notValidated.length > 0 && `Not validated, for lack of labelled items: ${listed(notValidated)}.`,
    paired &&
      coveredShare !== null &&
      coveredShare < 1 &&
      `The labelled strata cover ${percent(coveredShare)} of the run; the rest is assumed to be like them.`,
    heldOut &&
      `These figures use only the ${count(heldOut.items, 'held-out item')}, against which ${count(heldOut.judgesTried, 'judge has', 'judges have')} been tried.`,
  ].filter((sentence) => typeof sentence === 'string');
  const conclusion = isDrawKnown ? finding : UNSURE;
  return {
    conclusion,
    sampleConclusion: isDrawKnown ? null : finding,
    safeToSwitch: (conclusion === 'better' || conclusion === 'no worse') && notValidated.length === 0,
    summary,
  };
}
