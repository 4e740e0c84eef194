import { getAnnotator } from '../../server/store/annotators.js';
import { setSetting } from '../../server/store/settings.js';
import { rule } from '../../server/study/adjudication.js';
import { calibrationItems } from '../../server/study/calibration/results.js';
import { join, openLink } from '../../server/study/crowd/link.js';
import { nextItems, skipItem, submitLabel } from '../../server/study/labeling.js';
import { drawSample } from '../../server/study/sampling/draw.js';
import { annotatorWithToken } from '../../server/study/team.js';
import { A, exampleAnswer, many, N, sampledStudy } from './study.js';

/** In a crowd study every first turn is an attempt, and no second one is. */
export const rightAnswer = (task, item) => exampleAnswer(task, item) ?? (item.messages.length === 2 ? A : N);

/** Gives every real item outside the sample its right answer as the reference. Returns their ids. */
export function setReferences({ db, task }) {
  const items = calibrationItems(db, task, { withChecks: true });
  for (const { item, text } of items)
    rule(db, task, item, { label: rightAnswer(task, text), reason: 'Simulated.' });
  return new Set(items.map(({ item }) => item));
}

/** A simulated study with an open link, and `pool` items that can be hidden checks. */
export async function crowdStudy({ size = 40, raters = 1, pool = 20, calibrates = false, ...link } = {}) {
  const study = await sampledStudy(many('c', size + pool, 'AN'), { size, raters, by: [], calibration: pool });
  const { db, task } = study;
  if (!calibrates) drawSample(db, task, { calibration: 0 });
  // The study's id is the secret behind the checks' places.
  setSetting(db, 'id', 'fixed');
  const checks = setReferences(study);
  return { ...study, checks, ...openLink(db, task, { code: 'DONE-42', ...link }, 'http://127.0.0.1') };
}

/** A simulated person who joins at time 0, and takes `ms` over each answer. */
export function joiner({ db, task }, name) {
  const { token } = join(db, task, { id: name }, { now: 0, leaseMs: 10 ** 9 });
  const { id } = annotatorWithToken(db, token);
  const seat = () => ({ db, task, annotator: getAnnotator(db, id) });
  let now = 0;
  const after = (ms) => ({ now: (now += ms), leaseMs: 10 ** 9 });
  const self = {
    token,
    seat,
    wait: after,
    next: () => nextItems(seat(), after(0)),
    label: (item, label, ms = 10_000) => submitLabel(seat(), item, { label }, after(ms)),
    skip: (item) => skipItem(seat(), item, { broken: false }, after(10_000)),
    /** Answers until nothing is left, or `most` times. Returns the items, and every reply. */
    work({ answer = (item) => rightAnswer(task, item), ms = () => 10_000, most = Infinity } = {}) {
      const items = [];
      const replies = [self.next()];
      for (let { item } = replies[0]; item && items.length < most; { item } = replies.at(-1)) {
        replies.push(self.label(item.id, answer(item), ms(items.length)));
        items.push(item);
      }
      return { items, replies, progress: replies.at(-1).progress };
    },
  };
  return self;
}
