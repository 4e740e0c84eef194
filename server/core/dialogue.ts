// A conversation as people and judges read it: two speakers, and the tools that the assistant used.
import { replies, WHOLE_CONVERSATION, type Message, type ToolCall } from './conversation.js';

/** A log may lack the call or its result. */
export interface ToolUse {
  name: string;
  arguments?: string;
  result?: string;
}

export interface Spoken {
  role: 'system' | 'user' | 'assistant';
  content: string;
  error?: string;
  tools?: ToolUse[];
}

/** What the two speakers said and did, up to and including a turn. */
export function dialogueUpTo(messages: readonly Message[], turn: number, withSystem = false): Spoken[] {
  const dialogue: Spoken[] = [];
  let unanswered: { call: ToolCall; use: ToolUse }[] = [];
  for (const { role, content, error, toolCalls = [], answers } of messages) {
    const last = dialogue.findLast((said) => said.role !== 'system');
    if (role === 'system' && withSystem) dialogue.push({ role, content });
    if (role === 'user' || role === 'assistant') {
      unanswered = toolCalls.map((call) => ({ call, use: { name: call.name, arguments: call.arguments } }));
      const tools = unanswered.map(({ use }) => use);
      dialogue.push({ role, content, error, ...(tools.length > 0 && { tools }) });
    } else if (role === 'tool' && last) {
      // Results can come back in any order. One that names no call answers the first that is open.
      const index = unanswered.findIndex(({ call }) => !answers || !call.id || call.id === answers);
      const result = error === undefined ? content : `Error: ${error}`;
      if (index >= 0) unanswered.splice(index, 1)[0].use.result = result;
      else (last.tools ??= []).push({ name: 'unnamed', result });
    }
  }
  if (turn === WHOLE_CONVERSATION) return dialogue;
  return dialogue.slice(0, dialogue.indexOf(replies(dialogue)[turn - 1]) + 1);
}

/** A message with its tool calls and results, for output that can hold only text. */
export function plainText({ content, tools = [] }: Spoken): string {
  const uses = tools.flatMap((use) => [
    `[Tool call: ${use.name}] ${use.arguments ?? ''}`.trimEnd(),
    ...(use.result === undefined ? [] : [`[Tool result] ${use.result}`]),
  ]);
  return (content === '' ? uses : [content, ...uses]).join('\n');
}
