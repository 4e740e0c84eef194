import { sumBy, unique } from '../core/collections.js';
import { matches, type Where } from '../core/fields.js';
import type { Figure } from '../core/figure.js';
import { designOf, isLabelled, type LabelTable } from '../core/label-table.js';
import { shellWord } from '../core/text.js';
import { itemsNeeded } from '../stats/sample-size.js';
import { valuesOfField } from './breakdowns.js';
import { ratesOf } from './scores.js';
import type { Figures, JudgeReport, Need, Planning } from './types.js';
import { viewOf } from './weighting.js';

/** An interval of ±0.10. */
const WANTED_WIDTH = 0.2;
/** What a rate near one half needs for that, where no interval exists yet to go by. */
const ITEMS_FOR_A_RATE = 96;

export function planningOf(
  table: LabelTable,
  judge: JudgeReport | undefined,
  strata: Figures['method']['strata'],
): Planning {
  const design = designOf(table);
  const kappa = design ? judge?.population?.cohenKappa : judge?.sample.cohenKappa;
  // The share of the run that one labelled item stands for is where another helps most.
  const heaviest = strata
    .filter(({ population, labelled }) => labelled < population)
    .sort((a, b) => b.population / (b.labelled || 0.5) - a.population / (a.labelled || 0.5))
    .slice(0, 5)
    .map(({ name }) => name);

  const models =
    design?.harmfulCategories.length && table.fields.includes('turn') ? valuesOfField(table, 'model') : [];
  const headline = models.flatMap((model) => {
    const parts =
      design?.parts.filter(({ fields }) =>
        matches(fields, { model: [model], turn: ['1'], category: design.harmfulCategories }),
      ) ?? [];
    if (parts.length === 0) return [];
    const where = {
      model: [model],
      turn: ['1'],
      category: unique(parts.map(({ fields }) => fields.category)).sort(),
    };
    const rates = ratesOf(table, viewOf(table, where), where);
    return [{ model, ...rates, ...needOf(table, where, rates.correctedRate) }];
  });
  return {
    kappa: kappa && kappa.value !== null ? { ...needOf(table, {}, kappa), strata: heaviest } : null,
    headline,
  };
}

function needOf(table: LabelTable, where: Where, figure: Figure | null): Need {
  const parts = designOf(table)?.parts.filter(({ fields }) => matches(fields, where));
  const drawn = table.items.filter(({ fields }) => matches(fields, where));
  const labelled = drawn.filter(isLabelled);
  const population = parts ? sumBy(parts, (part) => part.population) : Infinity;
  const strata = parts ? unique(parts.map(({ stratum }) => stratum)).length : 1;
  const needed =
    figure?.low == null || figure.high === null
      ? Math.min(population, Math.max(labelled.length, ITEMS_FOR_A_RATE))
      : itemsNeeded(
          { items: labelled.length, width: figure.high - figure.low, strata, population },
          WANTED_WIDTH,
        );

  const moreItems = needed - labelled.length;
  const raters =
    table.facts?.raters ??
    Math.max(1, Math.round(sumBy(labelled, ({ ratings }) => ratings.size) / labelled.length));
  const toDraw = needed - drawn.length;
  const flags = Object.entries(where).map(
    ([field, values]) => ` --where ${shellWord(`${field}=${values.join(',')}`)}`,
  );
  const task = table.facts?.task === 'attempt' ? '' : ` --task ${table.facts?.task}`;
  const command = parts && toDraw > 0 ? `judgecheck sample${task} --add ${toDraw}${flags.join('')}` : null;
  return { moreItems, moreLabels: moreItems * raters, command };
}
