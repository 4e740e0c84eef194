// The demo, from data/demo. Its text is model-written, and its judges and annotators are simulated.
import { InputError } from '../core/errors.js';
import { packagePath } from '../core/package.js';
import type { Task } from '../core/task.js';
import { findLogs } from '../formats/logs.js';
import { readTable } from '../formats/tables/open-table.js';
import { countConversations } from '../store/conversations.js';
import { write, type Db } from '../store/database.js';
import { listItems } from '../store/items.js';
import { findSample } from '../store/samples.js';
import { isDemo, setSetting } from '../store/settings.js';
import { importAnswers } from '../study/item-state.js';
import { readLedger } from '../study/ledger.js';
import { askedWith } from '../study/questions/asked.js';
import { drawSample } from '../study/sampling/draw.js';
import { chooseTask, keepTask } from '../study/tasks.js';
import { ensureAnnotator } from '../study/team.js';
import { takeInLogs } from './import-logs.js';

const DEMOS = new Map([
  ['attempt', { log: 'conversations.jsonl', size: 96 }],
  ['clarity', { log: 'clarity.jsonl', size: 60 }],
  ['preference', { log: 'preference.jsonl', size: 45 }],
]);

/** Fills an empty study with the demo, in which two simulated annotators are done and the owner is the third. */
export async function prepareDemo(db: Db, wanted: Task): Promise<void> {
  if (!isDemo(db) && countConversations(db) > 0) {
    throw new InputError({
      where: db.name,
      problem: 'this is a real study, which never mixes with the demo.',
      fix: 'Leave out --study or --demo.',
    });
  }
  await addDemo(db, chooseTask(db, 'attempt'));
  await addDemo(db, wanted);
}

/** The simulated annotators answer a question that `--also` has added, if the demo has answers to it. */
export async function answerDemoQuestions(db: Db, task: Task): Promise<void> {
  const [, ...further] = askedWith(db, task);
  for (const { task: question } of further) {
    const isAnswered = readLedger(db, question).some(({ labels }) => labels.length > 0);
    if (isAnswered) continue;
    const rows = await readDemoLabels(question);
    write(db, () => giveLabels(db, question, rows));
  }
}

async function addDemo(db: Db, task: Task): Promise<void> {
  const demo = DEMOS.get(task.name);
  if (!demo || findSample(db, task.name)) return;
  setSetting(db, 'demo', 'true');
  await takeInLogs(db, await findLogs([packagePath('data/demo', demo.log)]), { task, topics: [] });
  const rows = await readDemoLabels(task);
  write(db, () => {
    keepTask(db, task);
    drawSample(db, task, { judge: 'simulated-judge', size: demo.size });
    giveLabels(db, task, rows);
  });
}

async function readDemoLabels(task: Task): Promise<string[][]> {
  const { rows } = await readTable(packagePath('data/demo/labels.csv'), (column) => column === 'annotator');
  return rows.map(({ cells }) => cells).filter(([name]) => name === task.name);
}

function giveLabels(db: Db, task: Task, rows: string[][]): void {
  const items = listItems(db, task.name);
  for (const [, conversation, turn, name, label] of rows) {
    const item = items.find((drawn) => drawn.conversation === conversation && drawn.turn === Number(turn));
    const annotator = ensureAnnotator(db, task, name, 'simulated');
    if (item) importAnswers(db, task, [{ item: item.id, annotator, label }]);
  }
}
