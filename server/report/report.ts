import { hash } from 'node:crypto';
import { groupBy, sumBy } from '../core/collections.js';
import {
  designOf,
  heldOutPart,
  isLabelled,
  judgesTried,
  type DropCause,
  type LabelTable,
} from '../core/label-table.js';
import { version } from '../core/package.js';
import { REPLICATES } from '../stats/bootstrap.js';
import { designWeights, effectiveSize } from '../stats/design-weights.js';
import { breakdownsOf, MOST_ROWS, valuesOfField } from './breakdowns.js';
import { firstTurnOf } from './first-turn.js';
import { humansOf, labelSharesOf } from './humans.js';
import { hasDroppedOut, judgeReportOf } from './judges.js';
import { planningOf } from './planning.js';
import { pseudonymised, pseudonymousLabels } from './pseudonyms.js';
import { ratesOf } from './scores.js';
import type { Figures, Report } from './types.js';
import { viewOf } from './weighting.js';
import { adviceOf } from './words/advice.js';
import { methodsParagraph } from './words/methods.js';
import { summaryOf } from './words/summary.js';
import { warningsOf } from './words/warnings.js';

/** The Report of a label table. The same table always gives the same Report. */
export function buildReport(table: LabelTable): Report {
  return withWords(figuresOf(table), table);
}

/** The same Report, fit to publish: no annotator is named. */
export function withPseudonyms(report: Report, table: LabelTable): Report {
  return withWords(pseudonymised(report, table), table);
}

function withWords(figures: Figures, table: LabelTable): Report {
  const tooWide = table.fields.filter((field) => valuesOfField(table, field).length > MOST_ROWS);
  return {
    ...figures,
    summary: summaryOf(figures),
    warnings: [
      ...table.warnings,
      ...warningsOf(figures),
      ...tooWide.map((field) => `There is no breakdown by ${field}: it has more than ${MOST_ROWS} values.`),
    ],
    advice: adviceOf(figures),
    method: { ...figures.method, paragraph: methodsParagraph(figures) },
  };
}

function figuresOf(table: LabelTable): Figures {
  const design = designOf(table);
  const view = viewOf(table);
  const held = heldOutPart(table);
  const strata = strataOf(table);
  const judges = table.judges.map((name) => judgeReportOf(table, name, view));
  const dropped = (cause: DropCause): number =>
    table.items.filter((item) => hasDroppedOut(item) && (item.unanswered ?? 'tie') === cause).length;
  return {
    items: view.labelled.length,
    drawn: table.items.length,
    labels: table.labels,
    positive: table.positive,
    annotators: table.annotators,
    ties: dropped('tie'),
    adjudicated: table.items.filter(({ adjudicated }) => adjudicated).length,
    heldOut: held ? { items: held.items.filter(isLabelled).length, judgesTried: judgesTried(held) } : null,
    setApart: design?.setApart
      ? { group: design.setApart, items: view.labelled.length - view.sample.length }
      : null,
    dropped: {
      tie: dropped('tie'),
      skipped: dropped('skipped'),
      'flagged as broken': dropped('flagged as broken'),
      'opted out': dropped('opted out'),
    },
    humans: humansOf(table, view.labelled),
    firstTurn: firstTurnOf(table),
    labelShares: labelSharesOf(table, view.labelled),
    judges,
    ...ratesOf(table, view),
    populationReason: view.reason,
    coverage: design
      ? {
          population: sumBy(strata, ({ population }) => population),
          coveredShare: view.coveredShare ?? 0,
          uncovered: strata
            .filter(({ labelled }) => labelled === 0)
            .map(({ name, population }) => ({ name, population })),
          outside: design.outside,
          effectiveN: effectiveSize(
            strata.flatMap(({ labelled, weight }) => new Array<number>(labelled).fill(weight ?? 0)),
          ),
        }
      : null,
    breakdowns: breakdownsOf(table),
    planning: planningOf(table, judges.at(0), strata),
    method: {
      version,
      replicates: REPLICATES,
      study: table.facts,
      recoded: table.recoded ?? [],
      strata,
      hashes: { sources: table.sources, labels: hash('sha256', pseudonymousLabels(table)) },
    },
  };
}

function strataOf(table: LabelTable): Figures['method']['strata'] {
  const members = groupBy(table.items, ({ stratum }) => stratum);
  const strata = (designOf(table)?.strata ?? []).map(({ id, name, group, population }) => {
    const drawn = members.get(id) ?? [];
    return { name, group, population, drawn: drawn.length, labelled: drawn.filter(isLabelled).length };
  });
  const { weights } = designWeights(strata);
  return strata.map((stratum, index) => ({ ...stratum, weight: weights[index] }));
}
