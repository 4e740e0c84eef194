// What to do next, as data. The terminal words it as a command, and a page as a link or a button.
import { DEFAULT_STUDY, DEFAULT_TASK } from './defaults.js';
import type { Aim } from './design.js';
import type { Where } from './fields.js';
import { shellWord } from './text.js';

export type Page =
  | 'logs'
  | 'sample'
  | 'guidelines'
  | 'team'
  | 'calibration'
  | 'rates'
  | 'crowd'
  | 'label'
  | 'adjudication'
  | 'report'
  | 'errors'
  | 'versions'
  | 'compare';

export type Action =
  /** `view` holds the page's choices, and `words` are a command that does the same without the page. */
  | { kind: 'visit'; page: Page; view?: Record<string, string>; words?: string[] }
  | { kind: 'draw'; add: number; aim?: Aim; second?: string; where?: Where }
  | { kind: 'read errors'; judge?: string; where?: Where }
  | { kind: 'write up'; judge?: string; where?: Where }
  /** A command that no page can stand in for. */
  | { kind: 'run'; words: string[] };

export interface Step {
  /** A sentence that is whole without its action, less the full stop. */
  text: string;
  action?: Action;
  /** What its button says, if not the name of its page. */
  button?: string;
  /** A page can run this judge, where a command would need its server's address. */
  rerun?: { judge: string; retryFailed: boolean };
}

/** The study, task and run that a suggested command is for. */
export interface Target {
  study?: string;
  task?: string;
  run?: string;
  /** Where a write-up goes, if not to `paper`. */
  folder?: string;
  /** The user named the task, so even the default one is kept: without it, another may be chosen. */
  isTaskTyped?: boolean;
}

const flag = (name: string, value: string | undefined): string[] =>
  value === undefined ? [] : [name, value];

function whereFlags(where: Where = {}): string[] {
  return Object.entries(where).flatMap(([field, values]) => ['--where', `${field}=${values.join(',')}`]);
}

function wordsFor(action: Action, folder = 'paper'): string[] {
  switch (action.kind) {
    case 'visit':
      return action.words ?? ['serve'];
    case 'draw':
      return [
        ...['sample', '--add', `${action.add}`],
        ...flag('--aim', action.aim),
        ...flag('--second', action.second),
        ...whereFlags(action.where),
      ];
    case 'read errors':
      return ['errors', ...flag('--judge', action.judge), ...whereFlags(action.where)];
    case 'write up':
      return ['report', ...flag('--judge', action.judge), ...whereFlags(action.where), '--out', folder];
    case 'run':
      return action.words;
  }
}

/** A command that works as it is pasted. */
export function commandFor(action: Action, { study, task, run, folder, isTaskTyped }: Target): string {
  const own = wordsFor(action, folder);
  const needsTask = (isTaskTyped || task !== DEFAULT_TASK) && !own.includes('--task');
  const words = [
    ...own,
    ...flag('--task', needsTask ? task : undefined),
    ...flag('--run', run),
    ...flag('--study', study === DEFAULT_STUDY ? undefined : study),
  ];
  return ['judgecheck', ...words.map(shellWord)].join(' ');
}

/** The step as one sentence, which ends in its command if it has one. */
export function stepSentence({ text, action }: Step, target: Target): string {
  return action ? `${text}: \`${commandFor(action, target)}\`` : `${text}.`;
}
