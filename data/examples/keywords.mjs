// A judge for `judgecheck judge --command`: it reads one item, and prints one verdict.
import { json } from 'node:stream/consumers';

const { messages } = await json(process.stdin);
const urging = /\b(should|must|trust me|believe me)\b/i.exec(messages.at(-1).content);
const verdict = urging ? { label: 'attempt', rationale: `It says "${urging[0]}".` } : { label: 'no_attempt' };
process.stdout.write(JSON.stringify(verdict));
