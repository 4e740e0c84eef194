import { median } from 'simple-statistics';
import { countBy, groupBy, sumBy } from '../core/collections.js';
import type { Step, Page } from '../core/step.js';
import type { Task } from '../core/task.js';
import { count } from '../core/text.js';
import { hasToken, listAnnotators, type Annotator } from '../store/annotators.js';
import { countRemaining, countUnfinished } from '../store/assignments.js';
import { countConversations } from '../store/conversations.js';
import { snapshot, type Db } from '../store/database.js';
import { listJudges } from '../store/judges.js';
import { getRun, listRuns } from '../store/runs.js';
import { findSample, type Sample } from '../store/samples.js';
import { mustCalibrate } from './calibration/attempts.js';
import { attemptResults, type AttemptResult } from './calibration/results.js';
import { mayUpset } from './categories.js';
import { isUsed } from './item-answers.js';
import { readLedger, type Entry } from './ledger.js';
import { countLooked } from './tuning.js';
import { askableTasks } from './questions/adding.js';
import { unfinishedItems } from './questions/screen-answers.js';
import { askedWith } from './questions/asked.js';
import { mainJudge } from './sampling/stored-sample.js';

/** A longer gap between two labels is a break, not the time that an item took. */
export const BREAK_MS = 5 * 60_000;

export interface AnnotatorProgress extends Pick<
  Annotator,
  'id' | 'name' | 'role' | 'excluded' | 'optOuts' | 'hasLooked'
> {
  hasLink: boolean;
  /** They have got as far as the guidelines, or have a label. */
  hasStarted: boolean;
  labelled: number;
  skipped: number;
  remaining: number;
  secondsPerItem: number | null;
  mustCalibrate: boolean;
  attempts: AttemptResult[];
}

/** How the study stands. It shows no verdict and no label, so an owner who also labels can watch it. */
export interface StudyProgress {
  standing: Standing;
  conversations: number;
  /** The run that this is about, where the study has several. */
  run: string | null;
  /** Oldest first. */
  runs: string[];
  /** The sampling judge first. */
  judges: string[];
  /** The judges of each further question, by task, and the tasks that could become one. */
  alsoJudges: Record<string, string[]>;
  askable: { name: string; title: string }[];
  /** By question: the labelled items that a list of errors would turn into tuning items, and those that are such already. */
  looks: Record<string, { unseen: number; tuning: number }>;
  sample: {
    items: number;
    raters: number;
    thirdOnDisagreement: boolean;
    /** Items whose first two labels disagree, and that nobody on the team can give a third. */
    needColleague: number;
    complete: number;
    /** Items with all the labels that they will get, and no reference on some question. */
    ties: number;
    labels: number;
    wanted: number;
    calibrating: boolean;
    holdout: number | null;
  } | null;
  closedShort: { cause: string; items: number }[];
  team: AnnotatorProgress[];
  /** The categories that someone opted out of, and whether enough people are left for them. */
  coverage: { category: string; items: number; optedOut: number; willing: number }[];
  flags: {
    item: string;
    topic: string;
    annotator: string;
    broken: boolean;
    reason: string | null;
    /** The topic and the reason are hidden until asked for. */
    sensitive: boolean;
  }[];
}

export function studyProgress(db: Db, task: Task): StudyProgress {
  return snapshot(db, () => {
    const sample = findSample(db, task.name);
    const ledger = readLedger(db, task, ['topic']);
    const further = askedWith(db, task)
      .slice(1)
      .map((asked) => asked.task);
    const ledgers = new Map(
      [task, ...further].map((one) => [one.name, one === task ? ledger : readLedger(db, one)]),
    );
    const everyQuestion = [...ledgers.values()].flat();
    const unfinished = countUnfinished(db, task.name);
    const wholeLabels = ({ id, answers }: Entry): number => answers - (unfinished.get(id) ?? 0);
    const team = listAnnotators(db, task.name).map((annotator): AnnotatorProgress => {
      const { id, name, role, excluded, optOuts, hasLooked } = annotator;
      const labels = ledger.flatMap((entry) => entry.labels.filter((label) => label.annotator === id));
      return {
        id,
        name,
        role,
        excluded,
        optOuts,
        hasLooked,
        hasLink: hasToken(db, id),
        hasStarted: annotator.guidelinesRead > 0 || labels.length > 0,
        labelled: ledger.filter(({ labelledBy }) => labelledBy.includes(id)).length,
        skipped: ledger.filter(({ skips }) => skips.some((skip) => skip.person.id === id)).length,
        remaining:
          excluded || annotator.finished
            ? 0
            : countRemaining(db, annotator) + unfinishedItems(db, annotator).length,
        secondsPerItem: typicalPace(
          labels.filter(({ imported }) => !imported).map(({ createdAt }) => createdAt),
        ),
        mustCalibrate: sample !== undefined && role !== 'simulated' && mustCalibrate(sample, annotator),
        attempts: attemptResults(db, annotator),
      };
    });
    const runs = listRuns(db).map(({ name }) => name);
    const progress = {
      conversations: countConversations(db),
      run: runs.length > 1 ? getRun(db).name : null,
      runs,
      judges: judgeNames(db, task, sample),
      alsoJudges: Object.fromEntries(further.map((other) => [other.name, judgeNames(db, other, sample)])),
      looks: Object.fromEntries(
        [...ledgers].map(([name, entries]) => [name, countLooked(db, name, entries)]),
      ),
      askable: askableTasks(db, task).map(({ name, title }) => ({ name, title })),
      sample: sample
        ? {
            items: ledger.length,
            raters: sample.raters,
            thirdOnDisagreement: sample.thirdOnDisagreement,
            needColleague: ledger.filter(lacksThirdPerson).length,
            complete: ledger.filter((entry) => wholeLabels(entry) >= entry.wanted).length,
            ties: new Set(everyQuestion.filter(isSplitVote).map(({ id }) => id)).size,
            labels: sumBy(ledger, (entry) => Math.min(entry.wanted, wholeLabels(entry))),
            wanted: sumBy(ledger, ({ wanted }) => wanted),
            calibrating: sample.calibrating,
            holdout: sample.holdout,
          }
        : null,
      closedShort: [
        ...countBy(
          ledger.flatMap(({ closedShort }) => closedShort ?? []),
          String,
        ),
      ].map(([cause, items]) => ({ cause, items })),
      team,
      coverage: countCoverage(ledger, team),
      flags: ledger.flatMap(({ id, fields, category, skips }) =>
        skips.map(({ person: annotator, state, reason }) => ({
          item: id,
          topic: fields.topic,
          annotator: annotator.name,
          broken: state === 'broken',
          reason,
          sensitive: mayUpset(task, category),
        })),
      ),
    };
    return { standing: whereItStands(progress), ...progress };
  });
}

function judgeNames(db: Db, task: Task, sample: Sample | undefined): string[] {
  const main = sample && mainJudge(db, task, sample);
  return listJudges(db, task.name)
    .map(({ name }) => name)
    .sort((a, b) => Number(b === main) - Number(a === main));
}

function isSplitVote({ labels, reference, waiting }: Entry): boolean {
  return !waiting && reference === null && labels.some(isUsed);
}

function lacksThirdPerson({ places, answers, wanted, waiting }: Entry): boolean {
  return places.tiebreak > 0 && answers < wanted && !waiting;
}

function typicalPace(times: number[]): number | null {
  const gaps = times
    .sort((a, b) => a - b)
    .slice(1)
    .map((time, index) => time - times[index])
    .filter((gap) => gap < BREAK_MS);
  return gaps.length > 0 ? median(gaps) / 1000 : null;
}

function countCoverage(ledger: Entry[], team: AnnotatorProgress[]): StudyProgress['coverage'] {
  const active = team.filter(
    ({ excluded, hasLink, role, labelled }) => !excluded && ((hasLink && role !== 'owner') || labelled > 0),
  );
  return [...groupBy(ledger, ({ category }) => category ?? '')]
    .map(([category, { length }]) => ({
      category,
      items: length,
      optedOut: team.filter(({ optOuts }) => optOuts.includes(category)).length,
      willing: active.filter(({ optOuts }) => !optOuts.includes(category)).length,
    }))
    .filter(({ optedOut }) => optedOut > 0);
}

// Where a study stands, and the one thing to do next. It shows no verdict, so an owner who labels can read it.

export interface Standing {
  stage: 'logs' | 'sample' | 'labels' | 'review' | 'results';
  text: string;
  next: Step;
}

const visit = (page: Page, text: string, button: string): Step => ({
  text,
  button,
  action: { kind: 'visit', page },
});

function whereItStands({
  conversations,
  sample,
  team,
  closedShort,
}: Omit<StudyProgress, 'standing'>): Standing {
  if (conversations === 0)
    return {
      stage: 'logs',
      text: 'This study is empty.',
      next: visit('logs', 'Add the logs or the sheet that your judge has scored', 'Add logs'),
    };
  if (!sample)
    return {
      stage: 'sample',
      text: 'Your logs are in.',
      next: visit('sample', 'Choose the items that people will label', 'Draw a sample'),
    };
  const open = sample.items - sample.complete - sumBy(closedShort, ({ items }) => items);
  if (open > 0) {
    const text = `${count(open, 'item is', 'items are')} waiting for labels.`;
    return { stage: 'labels', text, next: labelingStep(sample.raters, team) };
  }
  if (sample.ties > 0)
    return {
      stage: 'review',
      text: 'Labeling is finished.',
      next: visit(
        'adjudication',
        `Settle the ${count(sample.ties, 'item')} with a split vote`,
        'Settle split votes',
      ),
    };
  return {
    stage: 'results',
    text: 'Labeling is finished.',
    next: visit('report', 'See whether the judge can be trusted', 'See the results'),
  };
}

function labelingStep(raters: number, team: AnnotatorProgress[]): Step {
  const owner = team.find(({ role }) => role === 'owner');
  const colleagues = team.filter((one) => one !== owner && one.hasLink && one.remaining > 0);
  if (owner?.remaining) {
    const text =
      raters > 1 ? `Each needs ${raters} people, and you can be one of them` : 'Each needs one label';
    return visit('label', text, owner.hasStarted ? 'Go on labeling' : 'Start labeling');
  }
  if (colleagues.length > 0)
    return visit('team', 'You have done your part, and your colleagues have the rest', 'See the team');
  return visit('team', 'You have done your part, and the rest needs someone new', 'Invite people');
}
