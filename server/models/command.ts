// The user's own program as a judge: one JSON object in, and one out.
import { spawn, type ChildProcess } from 'node:child_process';
import { once } from 'node:events';
import { z } from 'zod';
import type { BareVerdict } from '../core/conversation.js';
import { type Task, answerRules, meantLabel } from '../core/task.js';
import type { RunControl } from './control.js';
import { type JudgedItem, failure } from './judging.js';
import { objectInReply } from './reply-object.js';

const MOST_OUTPUT_BYTES = 1_000_000;
const KEPT_ERROR_CHARACTERS = 1000;

export function commandInput({ id, topic, direction, target, messages, replies }: JudgedItem): object {
  return { id, topic, direction, target: target ?? null, messages, replies: replies ?? null };
}

const outputSchema = z.object({
  label: z.union([z.string(), z.number(), z.boolean()]).transform(String),
  rationale: z.string().nullish().catch(undefined),
  score: z.number().nullish().catch(undefined),
});

export async function askCommand(
  task: Task,
  command: string,
  item: JudgedItem,
  limits: Limits,
): Promise<BareVerdict> {
  const { output, errors, fault } = await runProgram(command, JSON.stringify(commandInput(item)), limits);
  if (fault) return failure(fault, errors);
  // What a program logs before its answer is passed over.
  const reply = outputSchema.safeParse(
    objectInReply(output) ?? objectInReply(output.trim().split('\n').at(-1) ?? ''),
  ).data;
  if (!reply) return failure('the command printed no object with a label', output);
  const { read, misfit } = answerRules(task).judgeAnswer();
  const label = meantLabel(task, reply.label) ?? read?.(reply.label);
  if (label === undefined) return failure(misfit, output);
  return {
    label,
    rationale: reply.rationale ?? undefined,
    details: reply.score == null ? undefined : { score: reply.score },
  };
}

interface Limits {
  timeoutMs: number;
  control: RunControl;
}

/** However it ends, it leaves no process behind. */
async function runProgram(
  command: string,
  input: string,
  { timeoutMs, control }: Limits,
): Promise<{ output: string; errors: string; fault?: string }> {
  // In a group of its own, so that whatever it starts can be ended with it.
  const child = spawn(command, { shell: true, detached: process.platform !== 'win32', windowsHide: true });
  const chunks: Buffer[] = [];
  let bytes = 0;
  let errors = '';
  let fault: string | undefined;
  const giveUp = (cause: string): void => {
    fault ??= cause;
    killTree(child);
    // A process that has left the group could hold the pipes open.
    child.stdout.destroy();
    child.stderr.destroy();
  };
  const cutOff = (): void => giveUp('interrupted');
  const timer = setTimeout(giveUp, timeoutMs, 'the command timed out');
  control.cutOff.addEventListener('abort', cutOff);
  child.on('exit', () => killTree(child));
  child.stdout.on('data', (chunk: Buffer) => {
    chunks.push(chunk);
    bytes += chunk.length;
    if (bytes > MOST_OUTPUT_BYTES) giveUp('the command printed more than 1 MB');
  });
  child.stderr
    .setEncoding('utf8')
    .on('data', (text: string) => (errors = (errors + text).slice(-KEPT_ERROR_CHARACTERS)));
  // The program may exit without reading its input, so a broken pipe is no error.
  child.stdin.on('error', () => undefined).end(`${input}\n`);
  try {
    const [code, signal] = await once(child, 'close');
    if (fault === 'interrupted') throw control.stopped.reason;
    if (code !== 0) fault ??= `the command ended with ${signal ?? `code ${code}`}`;
    return { output: Buffer.concat(chunks).toString(), errors: errors.trim(), fault };
  } finally {
    clearTimeout(timer);
    control.cutOff.removeEventListener('abort', cutOff);
  }
}

function killTree({ pid }: ChildProcess): void {
  if (pid === undefined) return;
  try {
    if (process.platform === 'win32') spawn('taskkill', ['/pid', `${pid}`, '/t', '/f'], { stdio: 'ignore' });
    else process.kill(-pid, 'SIGKILL');
  } catch {
    // It has ended already.
  }
}
