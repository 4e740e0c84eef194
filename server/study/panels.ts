// A panel is the vote of other judges' stored verdicts, made as people's reference is.
import { unique } from '../core/collections.js';
import type { BareVerdict } from '../core/conversation.js';
import { InputError } from '../core/errors.js';
import { type Task, answerRules, FAILED } from '../core/task.js';
import { fold } from '../core/text.js';
import { requirePanelSize } from '../estimate/compare/overview.js';
import type { Db } from '../store/database.js';
import type { Judge } from '../store/judges.js';
import { type Origin, findDatedVerdict } from '../store/verdicts.js';
import { requireJudge } from './judge-choice.js';

export function requireMembers(db: Db, task: Task, typed: string[], panel: string): Judge[] {
  const members = typed.map((name) => requireJudge(db, task, name));
  if (unique(members.map(({ id }) => id)).length < members.length)
    throw new InputError({ problem: 'A judge can sit on a panel only once.' });
  if (members.some(({ name }) => fold(name) === fold(panel)))
    throw new InputError({ problem: 'A panel needs a name of its own.' });
  requirePanelSize(members.length);
  return members;
}

/** Undefined until every member has been asked. One that failed abstains. */
export function panelVote(
  db: Db,
  task: Task,
  members: Judge[],
  unit: number,
): { verdict: BareVerdict; origin: Origin } | undefined {
  const given = members.flatMap(({ id }) => findDatedVerdict(db, unit, id) ?? []);
  if (given.length < members.length) return undefined;
  const votes = given.flatMap(({ label }) => label ?? []);
  const label = answerRules(task).reference(votes);
  const rationale = members.map(({ name }, index) => `${name}: ${given[index].label ?? FAILED}`).join('; ');
  const error = votes.length === 0 ? 'every member failed' : 'the vote is split';
  // The panel's verdict is dated by its latest member's, so it counts as tuned if any member's does.
  const looks = Math.max(0, ...given.flatMap((one) => (one.vouched ? [] : one.looks)));
  return {
    verdict: { label, rationale, ...(label === null && { error }) },
    origin: { looks, vouched: false, source: null },
  };
}
