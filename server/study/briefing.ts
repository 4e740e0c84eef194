import { type TextChange, changesBetween } from '../core/changes.js';
import { UNKNOWN } from '../core/conversation.js';
import { InputError } from '../core/errors.js';
import { opaqueId } from '../core/hash.js';
import { shownLabels, type Task } from '../core/task.js';
import { updateAnnotator, type Annotator } from '../store/annotators.js';
import { write } from '../store/database.js';
import { listCategories } from '../store/population.js';
import { findSample } from '../store/samples.js';
import { getSetting, isDemo } from '../store/settings.js';
import { guidelinesVersion, listGuidelines, type Guidelines } from '../store/stored-tasks.js';
import { mustCalibrate } from './calibration/attempts.js';
import { describeCategory, mayUpset, type Category } from './categories.js';
import { askedWith } from './questions/asked.js';
import type { Seat } from './seat.js';

export interface TaskView extends Pick<
  Task,
  'name' | 'title' | 'unit' | 'question' | 'scale' | 'labels' | 'range' | 'tolerance' | 'passMark' | 'marks'
> {
  /** The further questions on its screen, if it has any. */
  also?: TaskView[];
}

/** What a person needs before their first item. It holds no worked example, as those have their answers. */
export interface Briefing {
  you: Pick<Annotator, 'name' | 'role' | 'joined' | 'excluded' | 'optOuts' | 'guidelinesRead'>;
  task: TaskView;
  guidelines: Guidelines;
  /** From the version that they last read to the current one; null if there is nothing new. */
  changes: TextChange[] | null;
  categories: Category[];
  /** Some conversations have no category, and are hidden in case it is a harmful one. */
  hidesUnknown: boolean;
  /** Names this person in this study, so that unsent labels outlive a reissued link. */
  outbox: string;
  hasSample: boolean;
  /** They have yet to pass the worked examples. */
  calibrates: boolean;
  demo: boolean;
}

export function briefingFor({ db, task, annotator }: Seat): Briefing {
  const sample = findSample(db, task.name);
  const versions = listGuidelines(db, task.name);
  const guidelines = versions[versions.length - 1];
  const lastRead = versions.find(
    ({ version }) => version === annotator.guidelinesRead && version < guidelines.version,
  );
  const categories = listCategories(db);
  const tasks = askedWith(db, task).map((asked) => asked.task);
  const also = tasks.slice(1).map(taskView);
  return {
    you: {
      name: annotator.name,
      role: annotator.role,
      joined: annotator.joined,
      excluded: annotator.excluded,
      optOuts: annotator.optOuts,
      guidelinesRead: annotator.guidelinesRead,
    },
    task: { ...taskView(task), ...(also.length > 0 && { also }) },
    guidelines,
    changes: lastRead ? changesBetween(lastRead.text, guidelines.text) : null,
    categories: categories
      .filter((category) => category !== UNKNOWN)
      .map((category) => describeCategory(task, category)),
    hidesUnknown: categories.includes(UNKNOWN) && mayUpset(task, UNKNOWN),
    outbox: opaqueId(getSetting(db, 'id'), annotator.id),
    hasSample: sample !== undefined,
    calibrates:
      sample !== undefined &&
      mustCalibrate(sample, annotator) &&
      tasks.some(({ examples }) => examples.length > 0),
    demo: isDemo(db),
  };
}

function taskView(task: Task): TaskView {
  const { name, title, unit, question, scale, range, tolerance, passMark, marks } = task;
  const labels = shownLabels(task);
  return { name, title, unit, question, scale, labels, range, tolerance, passMark, marks };
}

export type Preferences = Partial<Pick<Annotator, 'guidelinesRead' | 'optOuts'>>;

export function savePreferences({ db, task, annotator }: Seat, preferences: Preferences): void {
  const categories = preferences.optOuts?.length ? listCategories(db) : [];
  const unknown = preferences.optOuts?.find((category) => !categories.includes(category));
  if (unknown !== undefined) throw new InputError({ problem: `The study has no category "${unknown}".` });
  if ((preferences.guidelinesRead ?? 0) > guidelinesVersion(db, task.name)) {
    throw new InputError({ problem: 'The guidelines have no such version.' });
  }
  write(db, () => updateAnnotator(db, annotator.id, preferences));
}
