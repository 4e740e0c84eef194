import { PAIR_TASK } from '../core/defaults.js';
import { InputError } from '../core/errors.js';
import { packagePath } from '../core/package.js';
import type { Task } from '../core/task.js';
import { findLogs } from '../formats/logs.js';
import { readTable } from '../formats/tables/open.js';
import { countConversations } from '../store/conversations.js';
import { write, type Db } from '../store/database.js';
import { findSample } from '../store/samples.js';
import { isDemo, setSetting } from '../store/settings.js';
import { importAnswers } from '../study/item-state.js';
import { drawSample } from '../study/sampling/draw.js';
import { chooseTask } from '../study/tasks.js';
import { ensureAnnotator } from '../study/team.js';
import { addPairDemo } from './demo-pairs.js';
import { addScoredDemo, SCORED_DEMO_TASK } from './demo-scores.js';
import { takeInLogs } from './import-logs.js';

/** Fills an empty study with the demo, in which two simulated annotators are done and the owner is the third. */
export async function prepareDemo(db: Db, wanted: Task): Promise<void> {
  if (!isDemo(db) && countConversations(db) > 0) {
    throw new InputError({
      where: db.name,
      problem: 'this is a real study, which never mixes with the demo.',
      fix: 'Leave out --study or --demo.',
    });
  }
  await addFirstTask(db);
  if (wanted.name === SCORED_DEMO_TASK) addScoredDemo(db, wanted);
  if (wanted.name === PAIR_TASK) addPairDemo(db, wanted);
}

async function addFirstTask(db: Db): Promise<void> {
  const task = chooseTask(db, 'attempt');
  if (findSample(db, task.name)) return;
  setSetting(db, 'demo', 'true');
  await takeInLogs(db, await findLogs([packagePath('data/demo/conversations.jsonl')]), { task, topics: [] });
  const { rows } = await readTable(packagePath('data/demo/labels.csv'), (column) => column === 'annotator');
  write(db, () => {
    const { items } = drawSample(db, task, { judge: 'simulated-judge' });
    for (const [conversation, turn, name, label] of rows.map(({ cells }) => cells)) {
      const item = items.find((drawn) => drawn.conversation === conversation && drawn.turn === Number(turn));
      const annotator = ensureAnnotator(db, task, name, 'simulated');
      if (item) importAnswers(db, task, [{ item: item.id, annotator, label }]);
    }
  });
}
