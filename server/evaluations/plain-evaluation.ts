// The rates of any task: the share of each label, and the mean of scores.
import { answerRules, labelNames, type Task } from '../core/task.js';
import type { Evaluation } from './evaluation.js';
import { average, share, type Metrics } from './metrics.js';

export function plainEvaluation(task: Task): Evaluation {
  return {
    by: ['model'],
    metricsFor: () => labelMetrics(task),
    notesFor: () => [],
    onFailure: 'No rate counts them',
  };
}

/** A row's own keys, which a label such as "n" must not overwrite. */
const ROW_KEYS = ['group', 'n', 'failed', 'unchecked', 'notTested', 'corrected', 'alsoCorrected'];

export function labelMetrics(task: Task): Metrics {
  const hasMean = task.positive.length === 0;
  const metricName = (label: string): string =>
    ROW_KEYS.includes(label) || (hasMean && label === 'mean') ? `share_${label}` : label;
  const metrics = Object.fromEntries(
    labelNames(task).map((wanted) => [metricName(wanted), share(({ label }) => label === wanted)]),
  );
  if (hasMean) {
    const { value, bounds } = answerRules(task);
    const mean = { ...average(({ label }) => value(label ?? '')), range: bounds };
    const main = ['mean', ...Object.keys(metrics)];
    return {
      metrics: { ...metrics, mean },
      headline: 'mean',
      range: bounds,
      main,
      qualifiers: [],
      series: [],
    };
  }
  const headline = task.positive.map(metricName).join(' or ');
  metrics[headline] = share(({ label }) => task.positive.includes(label ?? ''));
  return { metrics, headline, main: Object.keys(metrics), qualifiers: [], series: [] };
}
