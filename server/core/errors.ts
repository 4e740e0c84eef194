import { worded, type Remark } from './remark.js';
import { stepSentence, type Step, type Target } from './step.js';

/** Plain data, so that it can cross from a worker. */
export interface Explanation {
  /** The file and line, where there is one. */
  where?: string;
  /** What went wrong. If a page can show this error, the text must name no flag, command or path of the installation. */
  problem: string;
  fix?: Remark;
  /** What to do next, where that is a command on the study or one of its pages. */
  step?: Step;
}

/** A failure that the user can mend. Only the command line and the routes turn it into output. */
export class InputError extends Error {
  constructor(readonly explanation: Explanation) {
    super(inTerminal(explanation));
  }
}

export function inTerminal(explanation: Explanation, target: Target = {}): string {
  const { fix = '', step } = explanation;
  return problemWith(explanation, [worded(fix, 'terminal'), step && stepSentence(step, target)]);
}

/** The message for a page, and its step if a page can take it. */
export function onPage(explanation: Explanation): { message: string; step?: Step } {
  const { fix = '', step: given } = explanation;
  const step: Step | undefined =
    given?.action?.kind === 'visit'
      ? { text: given.text, action: { kind: 'visit', page: given.action.page } }
      : undefined;
  return { message: problemWith(explanation, [worded(fix, 'page'), step && `${step.text}.`]), step };
}

function problemWith({ where, problem }: Explanation, advice: (string | undefined)[]): string {
  return [where ? `${where}: ${problem}` : problem, ...advice.filter(Boolean)].join('\n');
}

/** Turns an error into a remark, for when the work continues despite it. */
export function asRemark(explanation: Explanation): Remark {
  return { terminal: inTerminal(explanation), page: onPage(explanation).message };
}

/** A wrong call: flags that are missing or don't go together. */
export class UsageError extends InputError {}

/** Something that doesn't exist, or that this person may not know of. */
export class NotFoundError extends InputError {}

/** A request that clashes with what the study now holds, such as a change that its sender hasn't seen. */
export class ConflictError extends InputError {}

/** A request that is in order, but that the study takes no more of. */
export class RefusedError extends InputError {}

export function errorMessage(error: unknown): string {
  return error instanceof Error ? error.message : String(error);
}

export function errorCode(error: unknown): string {
  return error instanceof Error && 'code' in error ? String(error.code) : '';
}

/** Words for a failure of the machine that the user can mend, or undefined for any other error. */
export function explainSystemError(error: unknown): string | undefined {
  const code = errorCode(error);
  if (/^(SQLITE_FULL|SQLITE_IOERR|ENOSPC|EDQUOT|EFBIG|EIO$)/.test(code)) {
    return 'The disk is full or can’t be written to, so this was not saved. Free some space and try again.';
  }
  if (code.startsWith('SQLITE_BUSY')) return 'Another program is holding the study file. Try again.';
  if (/^SQLITE_(READONLY|CANTOPEN)/.test(code)) {
    return 'The study file can’t be opened for writing. Check its path and permissions.';
  }
  if (code.startsWith('SQLITE_CORRUPT')) return 'The study file is damaged. Restore it from a backup.';
  if (/^E(ACCES|PERM|NOENT|ISDIR|NOTDIR|EXIST|ROFS|NAMETOOLONG|LOOP)$/.test(code)) return errorMessage(error);
  return undefined;
}

const MOST_LISTED = 20;

/** Refuses a whole import if any row has a problem, and lists them. */
export function allOrNothing(problems: string[], fix: Remark, step?: Step): void {
  if (problems.length === 0) return;
  const more = problems.length > MOST_LISTED ? [`…and ${problems.length - MOST_LISTED} more.`] : [];
  throw new InputError({
    problem: [...problems.slice(0, MOST_LISTED), ...more].join('\n'),
    fix: { text: 'Nothing was imported.', terminal: worded(fix, 'terminal'), page: worded(fix, 'page') },
    step,
  });
}
