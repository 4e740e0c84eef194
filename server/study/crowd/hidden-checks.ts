// A hidden check is a real item outside the sample that has the owner's reference. It is leased and labelled
// as any other, so every route treats it alike, and the ledger never reads it.
import { shuffled } from '../../core/hash.js';
import { answerRules, type Task } from '../../core/task.js';
import type { Annotator } from '../../store/annotators.js';
import { countAnswered } from '../../store/assignments.js';
import { countWork, listGivenChecks, listUnseenChecks, type GivenCheck } from '../../store/crowd.js';
import type { Db } from '../../store/database.js';
import { getSetting } from '../../store/settings.js';
import type { Offer } from '../assignment.js';
import { askedWith } from '../questions/asked.js';
import type { Seat } from '../seat.js';
import { isCheckNext, isTrusted } from './check-rule.js';

export interface Check extends Pick<GivenCheck, 'item' | 'state' | 'isPardoned'> {
  /** For each question, whether it was passed, by today's reference. One that is skipped or has none has no result. */
  results: (boolean | undefined)[];
  /** Whether it was passed on every question that has a result. Undefined if none has one. */
  passed: boolean | undefined;
}

/** The checks that a person holds or has answered, in the order that they got them. */
export function listChecks(db: Db, task: Task, annotator: Annotator): Check[] {
  const byQuestion = askedWith(db, task).map((asked) => {
    const { matches } = answerRules(asked.task);
    return listGivenChecks(db, annotator, asked.task.name).map(({ label, reference, ...check }) => ({
      ...check,
      passed: label === null || reference === null ? undefined : matches(label, reference),
    }));
  });
  return byQuestion[0].map((check, index) => {
    const results = byQuestion.map((own) => own[index].passed);
    const hasResult = results.some((result) => result !== undefined);
    return { ...check, results, passed: hasResult ? !results.includes(false) : undefined };
  });
}

/** Replaces some of the items that a person is about to get with hidden checks. They already hold `held` items. */
export function mixInChecks(
  { db, task, annotator }: Seat,
  share: number,
  held: number,
  fresh: Offer[],
): Offer[] {
  if (share === 0 || fresh.length === 0) return fresh;
  const secret = [getSetting(db, 'id'), annotator.id, 'checks'];
  // A check that is yet to be answered is taken as passed, or careful people would get more than they need.
  const given = listChecks(db, task, annotator);
  const results = given
    .filter(({ isPardoned }) => !isPardoned)
    .flatMap((check) => (check.state === 'leased' ? true : (check.passed ?? [])));
  const checks = shuffled(listUnseenChecks(db, annotator), secret, ({ item }) => item);
  const firstIndex = countAnswered(db, annotator) + held;

  const checksThatAre = (...states: Check['state'][]): number =>
    given.filter(({ state }) => states.includes(state)).length;
  const { labelled } = countWork(db, annotator.id);
  const sofar = {
    results,
    items: labelled + held - checksThatAre('labelled', 'leased'),
    skippedChecks: checksThatAre('skipped', 'broken'),
    heldChecks: checksThatAre('leased'),
    labels: labelled,
  };
  const mixed: Offer[] = [];
  let sampleItemsUsed = 0;
  while (mixed.length < fresh.length) {
    const check = isCheckNext(firstIndex + mixed.length, sofar, share, secret) ? checks.pop() : undefined;
    if (check) results.push(true);
    sofar[check ? 'heldChecks' : 'items']++;
    mixed.push(check ?? fresh[sampleItemsUsed++]);
  }
  return mixed;
}

/** Whether the checks have vouched for this person, or there are none that could. */
export function isVouchedFor({ db, task, annotator }: Seat): boolean {
  const given = listChecks(db, task, annotator);
  return given.length === 0 || isTrusted(given.flatMap(({ passed }) => passed ?? []));
}
