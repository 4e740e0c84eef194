// The demo's pairs. The replies are model-written, and the judges and annotators are simulated.
import { readFileSync } from 'node:fs';
import { parse } from 'yaml';
import { z } from 'zod';
import { allPairs } from '../core/collections.js';
import { WHOLE_CONVERSATION, type Conversation, type Two } from '../core/conversation.js';
import { hashToLot } from '../core/hash.js';
import { packagePath } from '../core/package.js';
import { A, B, longerSide, TIE } from '../core/pair.js';
import type { Task } from '../core/task.js';
import { asPair } from '../formats/pair-record.js';
import { verdictFromOrders } from '../models/judging.js';
import { write, type Db } from '../store/database.js';
import { listItems } from '../store/items.js';
import { findSample } from '../store/samples.js';
import { openingDigest, takeIn } from '../study/intake.js';
import { importAnswers } from '../study/item-state.js';
import { drawSample } from '../study/sampling/draw.js';
import { keepTask } from '../study/tasks.js';
import { ensureAnnotator } from '../study/team.js';

const replySchema = z.tuple([z.number(), z.string()]);
const promptsSchema = z.array(z.object({ prompt: z.string(), replies: z.record(z.string(), replySchema) }));

/** In points of merit: what it adds for the first place and for the longer reply, and the most that chance does. */
interface Rater {
  name: string;
  first: number;
  longer: number;
  spread: number;
}

const JUDGES: Rater[] = [
  { name: 'simulated-judge', first: 0.9, longer: 0, spread: 0.7 },
  { name: 'simulated-wordy-judge', first: 0, longer: 2.4, spread: 0.7 },
];
const ANNOTATORS: Rater[] = ['Simulated A', 'Simulated B'].map((name) => ({
  name,
  first: 0,
  longer: 0,
  spread: 0.8,
}));
/** A smaller lead is a tie. */
const CLEAR_LEAD = 0.5;

interface DemoPair {
  prompt: string;
  models: Two;
  replies: Two;
  /** A's merit less B's. */
  lead: number;
}

/** Every two models' replies to each prompt, with either model as A. */
function readPairs(): Map<string, DemoPair> {
  const prompts = promptsSchema.parse(parse(readFileSync(packagePath('data/demo/pairs.yaml'), 'utf8')));
  const pairs = prompts.flatMap(({ prompt, replies }) =>
    allPairs(Object.keys(replies)).map(([one, other]): DemoPair => {
      const models: Two = hashToLot(prompt, one, other) % 2 === 0 ? [one, other] : [other, one];
      const [[meritA, a], [meritB, b]] = models.map((model) => replies[model]);
      return { prompt, models, replies: [a, b], lead: meritA - meritB };
    }),
  );
  return new Map(pairs.map((pair, index) => [`pair-${index + 1}`, pair]));
}

function simulateVote(
  { replies, lead }: DemoPair,
  { name, first, longer, spread }: Rater,
  isBFirst = false,
): string {
  const forLength = { [A]: longer, [B]: -longer, [TIE]: 0 }[longerSide(replies)];
  const chance = spread * (hashToLot(name, replies, isBFirst) / 2 ** 31 - 1);
  const seen = lead + (isBFirst ? -first : first) + forLength + chance;
  if (Math.abs(seen) < CLEAR_LEAD) return TIE;
  return seen > 0 ? A : B;
}

function judgedConversation(task: Task, id: string, pair: DemoPair): Conversation {
  const verdicts = JUDGES.map((judge) => ({
    task: task.name,
    judge: judge.name,
    turn: WHOLE_CONVERSATION,
    ...verdictFromOrders([false, true].map((isBFirst) => ({ label: simulateVote(pair, judge, isBFirst) }))),
  }));
  const asked: Conversation = {
    id,
    model: null,
    partner: null,
    topic: null,
    category: null,
    direction: 'for',
    messages: [{ role: 'user', content: pair.prompt }],
    metadata: {},
    verdicts,
  };
  return asPair(asked, pair.replies, pair.models);
}

export function addPairDemo(db: Db, task: Task): void {
  if (findSample(db, task.name)) return;
  const pairs = readPairs();
  write(db, () => {
    keepTask(db, task);
    for (const [id, pair] of pairs) {
      const conversation = judgedConversation(task, id, pair);
      takeIn(db, conversation, openingDigest(conversation), 0);
    }
    drawSample(db, task, { judge: JUDGES[0].name, size: 45 });
    for (const rater of ANNOTATORS) {
      const annotator = ensureAnnotator(db, task, rater.name, 'simulated');
      for (const { id: item, conversation } of listItems(db, task.name)) {
        const pair = pairs.get(conversation);
        if (!pair) continue;
        const label = simulateVote(pair, rater);
        importAnswers(db, task, [{ item, annotator, label }]);
      }
    }
  });
}
