import type { Figure } from '../../core/figure.js';
import type { LabelTable } from '../../core/label-table.js';
import { count, listed } from '../../core/text.js';
import { percent, withInterval } from '../numbers.js';
import type { Comparison, Differences } from './comparison.js';

export interface Conclusion {
  conclusion: 'better' | 'no worse' | 'worse' | 'too few labels to tell';
  /** Better or no worse, with every model validated: what `--require-no-worse` asks for. */
  safeToSwitch: boolean;
  summary: string[];
}

type Evidence = Omit<Comparison, keyof Conclusion>;

/**
 * Rests on each label's recall in the whole run (with two labels: recall and specificity), never on F1,
 * which a judge that always gives the common label can max out. To pass, the second judge's failures count as wrong.
 */
export function conclude(
  evidence: Evidence,
  table: LabelTable,
  isConstant: boolean,
  coveredShare: number | null,
): Conclusion {
  const {
    judges: [first, second],
    population,
    worstCase,
    margin,
    notValidated,
    heldOut,
  } = evidence;
  const named = (differences: Differences | null): [string, Figure][] =>
    Object.entries(differences?.labelRecallDifferences ?? {}).map(([label, figure]) => [
      table.labels.length > 2
        ? `recall of ${label}`
        : table.positive.includes(label)
          ? 'recall'
          : 'specificity',
      figure,
    ]);
  const inWords = (figures: [string, Figure][]): string =>
    listed(
      figures.map(([name, figure]) => `${name} ${withInterval(figure)}`),
      9,
    );
  const [paired, strict] = [named(population), named(worstCase ?? population)];
  const isWorse = (figures: [string, Figure][]): boolean =>
    figures.some(([, { high }]) => high !== null && high < -margin);
  const isNoWorse = [...paired, ...strict].every(([, { low }]) => low !== null && low >= -margin);

  const [conclusion, because] = ((): [Conclusion['conclusion'], string] => {
    const unsure = 'too few labels to tell';
    if (!population) return [unsure, `There is no whole-run figure, as ${evidence.populationReason}.`];
    if (isWorse(paired)) return ['worse', `At least one of them is more than the margin of ${margin} lower.`];
    if (second.unjudged > 0)
      return [
        unsure,
        `${second.name} has not been run on ${count(second.unjudged, 'labelled item')}: judge those first.`,
      ];
    if (isWorse(strict))
      return ['worse', `With its failures counted as wrong, it loses more than the margin of ${margin}.`];
    if ((coveredShare ?? 0) < 1 - margin)
      return [
        unsure,
        'More of the run than the margin lies in strata with no labelled item. Label more, or grow the sample without --where.',
      ];
    if (isConstant)
      return [unsure, `${second.name} gives every labelled item the same label, which can't pass.`];
    if (!isNoWorse)
      return [
        unsure,
        `A loss of more than the margin of ${margin} can't be ruled out. Grow the sample and label more.`,
      ];
    const gains = strict.some(([, { low }]) => (low ?? 0) > 1e-9);
    return gains
      ? ['better', `None is more than ${margin} lower, and at least one is surely higher.`]
      : ['no worse', `None is more than the margin of ${margin} lower.`];
  })();

  const summary = [
    conclusion === 'too few labels to tell'
      ? `There are too few labels to tell whether ${second.name} can replace ${first.name}.`
      : `${second.name} is ${conclusion} than ${first.name}.`,
    population && `On the whole run it changes ${inWords(paired)}.`,
    worstCase &&
      second.failed > 0 &&
      `It failed on ${count(second.failed, 'labelled item')}; with those wrong, the changes are ${inWords(strict)}.`,
    because,
    notValidated.length > 0 && `Not validated, for lack of labelled items: ${listed(notValidated)}.`,
    population &&
      coveredShare !== null &&
      coveredShare < 1 &&
      `The labelled strata cover ${percent(coveredShare)} of the run; the rest is assumed to be like them.`,
    heldOut &&
      `These figures use only the ${count(heldOut.items, 'held-out item')}, against which ${count(heldOut.judgesTried, 'judge has', 'judges have')} been tried.`,
  ].filter((sentence) => typeof sentence === 'string');
  return {
    conclusion,
    safeToSwitch: (conclusion === 'better' || conclusion === 'no worse') && notValidated.length === 0,
    summary,
  };
}
