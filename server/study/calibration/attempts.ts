import { groupBy, unique } from '../../core/collections.js';
import { opaqueId, shuffled } from '../../core/hash.js';
import type { Task } from '../../core/task.js';
import { listAnnotators, updateAnnotator, type Annotator } from '../../store/annotators.js';
import {
  closeAttempt,
  insertAttempt,
  listAttempts,
  listExercises,
  type Attempt,
  type Exercise,
  type Subject,
} from '../../store/calibration.js';
import { write, type Db } from '../../store/database.js';
import { listItems } from '../../store/items.js';
import { findOpenLink } from '../../store/open-links.js';
import { findReference } from '../../store/rulings.js';
import type { Sample } from '../../store/samples.js';
import { askedWith } from '../questions/asked.js';
import { requireSample } from '../sampling/stored-sample.js';
import { isPending, markAttempt, scoreOn } from './exercises.js';

/** The round of the real items that were added as hidden checks. Nobody calibrates on it. */
export const CHECKS_ONLY = 0;

/** Someone who joined by the open link calibrates once, as a later round would lengthen what they agreed to do. */
export function mustCalibrate(sample: Sample, { joined, clearedRound }: Annotator): boolean {
  return sample.calibrating && clearedRound < (joined ? 1 : sample.round);
}

export interface OpenAttempt {
  round: number;
  number: number;
  total: number;
  pending: Exercise[];
}

/** Marks a finished attempt and starts the next as needed. Undefined once the person may go on to main items. */
export function currentAttempt(
  db: Db,
  task: Task,
  sample: Sample,
  annotator: Annotator,
): OpenAttempt | undefined {
  if (!mustCalibrate(sample, annotator)) return undefined;
  const history = listAttempts(db, annotator.id);
  const latest = history.at(-1);
  // An attempt that is under way is finished first, even if another round has started.
  const round = latest?.outcome === 'open' ? latest.round : sample.round;
  const attempts = history.filter((attempt) => attempt.round === round);
  const items = annotator.optOuts.length > 0 ? listItems(db, task.name) : [];
  const categories = new Map(items.map(({ id, category }) => [id, category]));
  const wantsToRead = ({ item }: Subject): boolean =>
    item === null || !annotator.optOuts.includes(categories.get(item) ?? '');

  let attempt = attempts.find(({ outcome }) => outcome === 'open');
  if (!attempt) {
    const subjects = subjectsFor(db, task, sample, annotator, attempts.at(-1));
    if (subjects.length === 0) return undefined;
    attempt = startAttempt(db, sample, annotator, subjects, attempts.at(-1));
    attempts.push(attempt);
  }
  const exercises = listExercises(db, attempt.id).filter(
    (exercise) => !isPending(exercise) || wantsToRead(exercise),
  );
  const pending = exercises.filter(isPending);
  if (pending.length > 0) return { round, number: attempts.length, total: exercises.length, pending };

  const passed = belowPassMark(db, attempt).length === 0;
  closeAttempt(db, attempt.id, passed ? 'passed' : 'failed');
  if (!passed) return currentAttempt(db, task, sample, annotator);
  updateAnnotator(db, annotator.id, { clearedRound: round });
  return currentAttempt(db, task, sample, { ...annotator, clearedRound: round });
}

/** The tasks that an attempt fell short on. Each has its own mark to pass. */
function belowPassMark(db: Db, attempt: Attempt): string[] {
  const marked = markAttempt(db, attempt.id);
  const short = unique(marked.map(({ question }) => question)).filter(({ name, passMark }) => {
    const { correct, scored } = scoreOn(marked, name);
    return correct < passMark * scored - 1e-9;
  });
  return short.map(({ name }) => name);
}

/** After a reference has changed, an attempt that failed by the old one may pass. Nobody who has passed is sent back. */
export function scoreAgain(db: Db, task: Task): void {
  for (const { id, clearedRound } of listAnnotators(db, task.name)) {
    for (const [round, attempts] of groupBy(listAttempts(db, id), (attempt) => attempt.round)) {
      const passing = attempts.findIndex(
        (attempt) => attempt.outcome === 'failed' && belowPassMark(db, attempt).length === 0,
      );
      if (passing < 0) continue;
      closeAttempt(db, attempts[passing].id, 'passed');
      for (const later of attempts.slice(passing + 1)) closeAttempt(db, later.id, 'needless');
      updateAnnotator(db, id, { clearedRound: Math.max(clearedRound, round) });
    }
  }
}

/**
 * The round's real items, with the worked examples of the tasks that are new to this person, or of all where the
 * round has nothing else. After a failed attempt, only the tasks that they fell short on are asked again.
 */
function subjectsFor(db: Db, task: Task, sample: Sample, annotator: Annotator, failed?: Attempt): Subject[] {
  const asked = askedWith(db, task).map((question) => question.task);
  const taught = asked.filter(({ examples }) => examples.length > 0);
  // Where the examples can teach, the real items are kept back as this person's hidden checks.
  const keptBack = annotator.joined && task.examples.length > 0 && findOpenLink(db, task.name)?.checks !== 0;
  const real = keptBack ? [] : listItems(db, task.name).filter(({ round }) => round === sample.round);
  const earlier = listAttempts(db, annotator.id).filter(({ round }) => round < sample.round);
  const met = new Set(
    earlier.flatMap(({ id }) => listExercises(db, id)).flatMap(({ questions }) => questions),
  );
  const unmet = taught.filter(
    ({ name }) => annotator.clearedRound === 0 || (name !== task.name && !met.has(name)),
  );
  const withExamples = unmet.length > 0 || real.length > 0 ? unmet : taught;

  // A pass mark that was lowered since can leave no task below it.
  const short = failed ? belowPassMark(db, failed) : [];
  const tasks = asked.filter(({ name }) => short.length === 0 || short.includes(name));
  const examples = tasks
    .filter((one) => withExamples.includes(one))
    .flatMap(({ name, examples: own }) =>
      own.map((_, example) => ({ example, item: null, questions: [name] })),
    );
  const items = real.map(({ id }) => {
    const questions = tasks.map(({ name }) => name).filter((name) => !failed || findReference(db, id, name));
    return { example: null, item: id, questions };
  });
  return [...examples, ...items].filter(({ questions }) => questions.length > 0);
}

function startAttempt(
  db: Db,
  sample: Sample,
  annotator: Annotator,
  subjects: Subject[],
  previous?: Attempt,
): Attempt {
  const toKey = ({ example, item, questions: [question] }: Subject): string =>
    item ?? `${question} ${example}`;
  const seed = [sample.seed, annotator.id, sample.round, previous?.id];
  const byTask = groupBy(subjects, ({ item, questions }) => (item === null ? questions[0] : sample.task));
  const queues = [...byTask.values()].map((own) => shuffled(own, seed, toKey));
  // With few exercises a shuffle can repeat the last order.
  if (previous && listExercises(db, previous.id).map(toKey).join() === queues.flat().map(toKey).join())
    for (const queue of queues) queue.reverse();
  const exercises = queues.flat().map((subject) => ({ ...subject, screen: opaqueId(seed, toKey(subject)) }));
  return insertAttempt(db, annotator.id, sample.round, exercises);
}

/** Lets a person go on to main items without passing. The report says that this was done. */
export function letThrough(db: Db, task: Task, annotator: Annotator): void {
  write(db, () => {
    const sample = requireSample(db, task);
    if (!mustCalibrate(sample, annotator)) return;
    const open = listAttempts(db, annotator.id).find(
      ({ round, outcome }) => round === sample.round && outcome === 'open',
    );
    closeAttempt(db, (open ?? insertAttempt(db, annotator.id, sample.round, [])).id, 'waived');
    updateAnnotator(db, annotator.id, { clearedRound: sample.round });
  });
}
