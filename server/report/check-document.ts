// The outcome of `check`: as a document, and as its JSON.
import { unique } from '../core/collections.js';
import { describeWhere } from '../core/fields.js';
import type { Figure } from '../core/figure.js';
import type { StudyFacts } from '../core/label-table.js';
import { commandFor, type Step, type Target } from '../core/step.js';
import { count } from '../core/text.js';
import { allOf, type Conclusion, type Obstacle, type Outcome } from '../estimate/conclusion.js';
import { marksExplained, type Document } from './document.js';
import { markedCell, whole } from './numbers.js';
import {
  describeBasis,
  leftOutSentences,
  obstacleClause,
  runSentence,
  unseenErrorSentences,
} from './sentences.js';
import { conclusionStep } from './steps.js';

/** A conclusion, with the figure's name as the user typed it. */
export type Check = Conclusion & { typed: string };

export interface CheckResult {
  outcome: Outcome;
  judge: string;
  /** Which items the figures stand for. */
  basis: string;
  /** The first obstacle of each kind, over all checks. */
  obstacles: Obstacle[];
  checks: (Figure & {
    part: string;
    figure: string;
    minimum: number;
    outcome: Outcome;
    obstacles: Obstacle[];
    moreLabels: number | null;
  })[];
  /** What to do about it, and the command for that. Both are null where it holds. */
  advice: string | null;
  next: string | null;
}

export function writeCheck(
  checks: Check[],
  study: StudyFacts | null,
  target: Target,
): { result: CheckResult; document: Document } {
  const outcome = allOf(checks.map((check) => check.outcome));
  const alike = checks.filter((check) => check.outcome === outcome);
  // The advice follows one check: one with no forecast of labels, as when an obstacle blocks it, or else the one
  // that needs most items, as their labels also serve the other checks on that part of the run.
  const cost = ({ need }: Check): number => need?.moreItems ?? Number.MAX_SAFE_INTEGER;
  const [first] = alike.toSorted((a, b) => cost(b) - cost(a));
  const { judge } = first;
  const next = outcome === 'holds' ? undefined : conclusionStep(first, study);
  const parts = unique(checks.map(({ basis }) => describeWhere(basis.where)));
  const basis = describeBasis(
    parts.length > 1 ? { ...first.basis, where: {}, coveredShare: 1 } : first.basis,
  );
  const obstacles = checks.flatMap((check) => check.obstacles);
  const result: CheckResult = {
    outcome,
    judge,
    basis,
    obstacles: obstacles.filter(
      ({ kind }, index) => obstacles.findIndex((one) => one.kind === kind) === index,
    ),
    checks: checks.map((check) => ({
      part: describeWhere(check.basis.where) || 'all',
      figure: check.typed,
      minimum: check.minimum,
      ...check.figure,
      outcome: check.outcome,
      obstacles: check.obstacles,
      moreLabels: check.need?.moreLabels ?? null,
    })),
    advice: next?.text ?? null,
    next: next?.action ? commandFor(next.action, target) : null,
  };

  const ofAll = checks.length > 1 ? ` in ${whole(alike.length)} of ${count(checks.length, 'check')}` : '';
  const opening = {
    holds: `Holds: ${judge} clearly reaches every minimum.`,
    fails: `Fails: ${judge} is clearly below the minimum${ofAll}.`,
    undecided: `Undecided: the labels don't show whether ${judge} reaches the minimum${ofAll}.`,
  }[outcome];
  const table = {
    columns: ['Part', 'Figure', 'Minimum', 'Value [95% interval]', 'n', 'Outcome'],
    rows: result.checks.map((check) => ({
      cells: [check.part, check.figure, `${check.minimum}`, markedCell(check), whole(check.n), check.outcome],
      meaning: check.moreLabels ? `About ${count(check.moreLabels, 'more label')}.` : undefined,
    })),
    notes: marksExplained(result.checks),
  };
  const writeUp: Step = {
    text: 'Write up the figures',
    action: { kind: 'write up', judge: judge === first.basis.samplingJudge ? undefined : judge },
  };
  const sections = [
    {
      id: 'opening',
      tone: outcome,
      sentences: [opening, ...reservations(first, parts.length > 1), ...runSentence(study)],
    },
    { id: 'check', title: `${judge} against people, ${basis}`, table },
  ];
  return { result, document: { title: 'Check', target, sections, next: next ?? writeUp } };
}

function reservations(check: Check, isOneOfMany: boolean): string[] {
  const lead = isOneOfMany ? `Where ${describeWhere(check.basis.where)},` : 'That is because';
  const obstacles = check.outcome === 'undecided' ? check.obstacles.slice(0, 1) : [];
  const because = obstacles.map(
    (obstacle) => `${lead} ${obstacleClause(obstacle, 'the minimum', check.basis)}.`,
  );
  return isOneOfMany ? because : [...because, ...leftOutSentences(check), ...unseenErrorSentences(check)];
}
