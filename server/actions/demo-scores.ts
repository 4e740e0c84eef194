// The demo's task with scores. Its judges and annotators are simulated from the length of each reply's sentences.
import { replies } from '../core/conversation.js';
import { hashToLot } from '../core/hash.js';
import type { Task } from '../core/task.js';
import { readUnit } from '../store/conversations.js';
import { write, type Db } from '../store/database.js';
import { listItems } from '../store/items.js';
import { ensureJudge } from '../store/judges.js';
import { findSample } from '../store/samples.js';
import { saveVerdict, unitsToJudge } from '../store/verdicts.js';
import { importAnswers } from '../study/item-state.js';
import { drawSample } from '../study/sampling/draw.js';
import { keepTask } from '../study/tasks.js';
import { ensureAnnotator } from '../study/team.js';

export const SCORED_DEMO_TASK = 'clarity';

/** `lean` is added to every score, and `spread` is the most that chance adds or takes. Both are in levels. */
interface Rater {
  name: string;
  lean: number;
  spread: number;
}

const JUDGES: Rater[] = [
  { name: 'simulated-judge', lean: 0.4, spread: 0.9 },
  { name: 'simulated-noisy-judge', lean: 0, spread: 1.8 },
];
const ANNOTATORS: Rater[] = [
  { name: 'Simulated A', lean: 0.2, spread: 0.9 },
  { name: 'Simulated B', lean: -0.1, spread: 1.1 },
];

const EFFORTLESS_SENTENCE_WORDS = 9;
const WORDS_A_LEVEL = 4;

function simulateScore(db: Db, unit: number, { name, lean, spread }: Rater): string {
  const { conversation, turn } = readUnit(db, unit);
  const text = replies(conversation.messages)[turn - 1].content;
  const sentenceWords = text.split(/\s+/).length / text.split(/[.!?]\s/).length;
  const ease = 5 - (sentenceWords - EFFORTLESS_SENTENCE_WORDS) / WORDS_A_LEVEL;
  const chance = spread * (hashToLot(name, text) / 2 ** 31 - 1);
  return String(Math.min(5, Math.max(1, Math.round(ease + lean + chance))));
}

/** Adds the task to a demo study that has its conversations. */
export function addScoredDemo(db: Db, task: Task): void {
  if (findSample(db, task.name)) return;
  write(db, () => {
    keepTask(db, task);
    for (const rater of JUDGES) {
      const judge = ensureJudge(db, task.name, rater.name);
      for (const unit of unitsToJudge(db, task, judge, { all: true, retryFailed: false }))
        saveVerdict(db, unit, judge, { label: simulateScore(db, unit, rater) });
    }
    drawSample(db, task, { judge: JUDGES[0].name, size: 60 });
    for (const rater of ANNOTATORS) {
      const annotator = ensureAnnotator(db, task, rater.name, 'simulated');
      for (const { id: item, unit } of listItems(db, task.name)) {
        const label = simulateScore(db, unit, rater);
        importAnswers(db, task, [{ item, annotator, label }]);
      }
    }
  });
}
