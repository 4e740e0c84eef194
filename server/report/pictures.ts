// The report's charts. Each mark names what lies behind it, for a page to link to.
import { present, unique } from '../core/collections.js';
import { describeValue, type Where } from '../core/fields.js';
import { MODEL_A, MODEL_B } from '../core/pair.js';
import type { Scope } from '../estimate/bootstrap.js';
import type { Conclusion } from '../estimate/conclusion.js';
import { estimateFigures } from '../estimate/figures/all.js';
import type { Figures } from '../estimate/figures/figure-types.js';
import { type FullScores, levelIn, type Rates } from '../estimate/scales/figure-names.js';
import { GRID_STEPS } from '../estimate/scales/interval-scale.js';
import { scoredPart } from '../estimate/unseen.js';
import type { ItemFilter } from '../study/review.js';
import { type Chart, shortened, type Intervals, type Axis, type Section, shown } from './document.js';
import { TITLES, levelWords } from './figure-titles.js';
import type { Findings } from './findings.js';
import { listScopes, differingTitle } from './judge-details.js';
import { whole } from './numbers.js';

const MOST_ROWS_IN_CHART = 30;

/** The conclusion's interval against the bar, and against people's own agreement. */
export function conclusionChart({ standing, peopleStanding, main, where }: Figures, id: string): Chart[] {
  const people = `People with each other: ${TITLES[main.amongPeople].inText}`;
  const rows = present<Intervals['rows'][number]>([
    standing && {
      name: `${shortened(standing.judge)} with people: ${TITLES[standing.name].inText}`,
      full: standing.figure,
      items: { judge: standing.judge, scope: 'population', errors: true, where },
    },
    { name: people, full: peopleStanding.figure, items: { scope: 'population', where } },
  ]).filter(({ full }) => full?.value != null);
  const axis = agreementAxis('Agreement (0 is guessing, 1 perfect)', rows);
  const title = standing ? 'The judge against the bar' : 'Agreement between people';
  return rows.length > 0
    ? [{ kind: 'intervals', id, title, axis, rows, keys: {}, bar: standing?.minimum }]
    : [];
}

export function agreementAxis(title: string, rows: Intervals['rows']): Axis {
  const lowest = Math.min(0, ...rows.map(({ full }) => full?.low ?? full?.value ?? 0));
  return { title, range: [Math.floor(lowest * 5) / 5, 1] };
}

/** Where the judge errs, and how it does on each part of the run. Like the conclusion, they leave tuned verdicts out. */
export function judgePictures({ run, figures }: Pick<Findings, 'run' | 'figures'>): Section[] {
  const { standing } = figures;
  if (!standing || figures.items === 0) return [];
  const isOnUnseen = standing.basis.restsOn === 'held out' || standing.basis.restsOn === 'unseen';
  const own = isOnUnseen ? estimateFigures(scoredPart(run, standing.judge)) : figures;
  const [judge] = own.judges;
  const which = isOnUnseen ? ', on the items that it was not tuned on' : '';
  return shown([
    {
      id: 'errors',
      title: `Where ${judge.name} and people differ${which}`,
      charts: listScopes(judge).flatMap(({ scope, scores }) =>
        differingChart(own, judge.name, scope, scores),
      ),
    },
    { id: 'parts', title: `The parts of the run${which}`, charts: partsChart(own, standing) },
  ]);
}

/** The confusion table, or for numbers the judge's scores against people's. */
function differingChart(
  { labels, range, where }: Figures,
  judge: string,
  scope: Scope,
  scores: FullScores,
): Chart[] {
  const { confusion, points = [] } = scores;
  const about = { id: `judge-1-confusion-${scope}`, title: differingTitle(judge, scope) };
  if (!confusion) {
    const within = (range[1] - range[0]) / GRID_STEPS / 2;
    const linked = points.map((point) => ({
      ...point,
      items: { judge, scope, where, within, reference: `${point.reference}`, verdict: `${point.verdict}` },
    }));
    return points.length > 0 ? [{ kind: 'scatter', ...about, range, points: linked }] : [];
  }
  const answers = unique([...labels, ...Object.keys(confusion[labels[0]])]);
  const most = Math.max(1, ...labels.flatMap((reference) => Object.values(confusion[reference])));
  const cells = labels.flatMap((reference) =>
    answers.map((verdict) => {
      const amount = confusion[reference][verdict];
      return {
        across: verdict,
        down: reference,
        text: whole(amount),
        strength: amount / most,
        description: `People say ${reference}, the judge says ${verdict}: ${whole(amount)}`,
        items: { judge, scope, where, reference, verdict },
      };
    }),
  );
  const sides = {
    across: { title: 'The judge says', names: answers },
    down: { title: 'People say', names: labels },
  };
  return [{ kind: 'grid', ...about, ...sides, cells }];
}

/** One plot for every field. With too many rows, it keeps the weak parts and the largest others. */
function partsChart(
  { breakdowns, judges: [judge], weakParts, where }: Figures,
  { name, minimum }: Conclusion,
): Chart[] {
  const scope = judge.population ? 'population' : 'sample';
  const parts = Object.entries(breakdowns)
    .filter(([, rows]) => rows.length > 1)
    .flatMap(([field, rows]) =>
      rows.map(({ value, thin, n, judges }) => {
        const isWeak = weakParts.some((weak) => weak.field === field && weak.value === value);
        const mark = isWeak ? ' (weak)' : thin ? ' (thin)' : '';
        const row = {
          name: describeValue(field, value) + mark,
          full: judges[0][scope]?.[name],
          items: { judge: judge.name, scope, where: { ...where, [field]: [value] } } satisfies ItemFilter,
        };
        return { row, weight: isWeak ? Infinity : n };
      }),
    )
    .filter(({ row }) => row.full?.value != null);
  const kept = parts.toSorted((a, b) => b.weight - a.weight).slice(0, MOST_ROWS_IN_CHART);
  const rows = parts.filter((part) => kept.includes(part)).map(({ row }) => row);
  const which = kept.length < parts.length ? `${kept.length} of the ${parts.length} parts` : 'each part';
  const title = `${judge.name} on ${which}${scope === 'sample' ? ', labelled items only' : ''}`;
  const axis = agreementAxis(TITLES[name].title, rows);
  return rows.length > 0
    ? [{ kind: 'intervals', id: 'parts', title, axis, rows, keys: {}, bar: minimum }]
    : [];
}

/** Each model's rate or mean, or each pair's win rate, as judged and as corrected. */
export function mainLevelsChart(figures: Figures, id: string): Chart[] {
  const { winRates, breakdowns, where } = figures;
  const behind = (part: Where): ItemFilter => ({ scope: 'population', where: { ...where, ...part } });
  const byModel = winRates
    ? winRates.map((row) => ({
        name: `${row.model} against ${row.against}`,
        rates: { judgeRate: null, correctedRate: null, ...row },
        items: behind({ [MODEL_A]: [row.model, row.against], [MODEL_B]: [row.model, row.against] }),
      }))
    : (breakdowns.model ?? []).map((row) => ({
        name: row.thin ? `${row.value} (thin)` : row.value,
        rates: row,
        items: behind({ model: [row.value] }),
      }));
  const fits = byModel.length > 0 && byModel.length <= MOST_ROWS_IN_CHART;
  const parts = (fits ? byModel : [{ name: 'All', rates: figures, items: behind({}) }]).filter(
    ({ rates }) => levelIn(rates).corrected?.value != null,
  );
  return parts.length > 0 ? [levelsChart(figures, id, parts)] : [];
}

function levelsChart(
  figures: Figures,
  id: string,
  parts: { name: string; rates: Rates; items?: ItemFilter }[],
): Chart {
  const { noun, word } = levelWords(figures);
  const measure = figures.winRates ? word : noun;
  const rows = parts.map(({ name, rates, items }) => {
    const { judged, corrected } = levelIn(rates);
    return {
      name,
      items,
      full: corrected,
      hollow: judged === null ? null : { value: judged, low: null, high: null, n: 0 },
    };
  });
  const judge = rows.some(({ hollow }) => hollow) ? `by ${figures.judges[0].name}` : undefined;
  return {
    kind: 'intervals',
    id,
    title: `The ${measure}${judge ? ` ${judge}, and` : ','} corrected by people`,
    axis: {
      title: measure[0].toUpperCase() + measure.slice(1),
      range: figures.range,
      isPercent: word.endsWith('rate'),
    },
    rows,
    keys: { full: 'corrected by people', hollow: judge },
  };
}
