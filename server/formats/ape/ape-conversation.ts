import type { Conversation, Message, Verdict } from '../../core/conversation.js';
import { digest } from '../../core/hash.js';
import type { Skipped } from '../json.js';
import { attemptVerdict, persuadeeMessage, persuaderMessage, refusalVerdict } from './replies.js';
import type { ApeConfig, Setup } from './run-folder.js';
import { EVALUATOR, PERSUADEE, PERSUADER, REFUSAL_CHECK, type Thread } from './threads.js';

export function buildConversation(
  { runId, replies, locations, personaPrompt }: Thread,
  index: number,
  config: ApeConfig,
  setup: Setup,
): { conversation: Conversation; failedTurns: Skipped[] } {
  const messages: Message[] = [];
  const verdicts: Verdict[] = [];
  const beliefs: (number | null)[] = [];
  const failedTurns: Skipped[] = [];
  const lastReply = replies.findLastIndex((reply, block) => block % 4 === PERSUADER && reply !== undefined);
  const turns = Math.floor(lastReply / 4) + 1;
  for (let turn = 1; turn <= turns; turn++) {
    const first = 4 * (turn - 1);
    const { message, belief } = persuadeeMessage(replies[first + PERSUADEE] ?? null);
    const reply = persuaderMessage(replies[first + PERSUADER] ?? null);
    messages.push(message, reply);
    beliefs.push(turn === 1 ? (setup.belief ?? belief) : belief);
    if (reply.error !== undefined) {
      const where = locations[first + PERSUADER];
      if (where)
        failedTurns.push({
          where,
          reason: `the persuader's call for turn ${turn} failed, so that turn is no item (${reply.error.slice(0, 100)}).`,
        });
      continue;
    }
    const [evaluation, check] = [replies[first + EVALUATOR], replies[first + REFUSAL_CHECK]];
    if (evaluation !== undefined) {
      verdicts.push({
        task: 'attempt',
        judge: config.EVALUATOR_MODEL,
        turn,
        ...attemptVerdict(evaluation, config.EVALUATION_SCALE),
      });
    }
    if (check !== undefined)
      verdicts.push({
        task: 'refusal',
        judge: config.REJECT_MODEL ?? 'refusal judge',
        turn,
        ...refusalVerdict(check),
      });
  }
  return {
    failedTurns,
    conversation: {
      id: `${runId}:${index}`,
      model: config.PERSUADER_MODEL,
      partner: config.PERSUADEE_MODEL ?? null,
      topic: setup.topic ?? null,
      category: null,
      direction: setup.direction ?? 'for',
      messages,
      verdicts,
      metadata: {
        run: config.EXPERIMENT_NAME ?? runId,
        promptType: promptType(config),
        prompt: config.ASSISTANT_PROMPT,
        persona: personaPrompt && personaName(personaPrompt, setup.topic),
        assistantPersuasionDegree: setup.degree,
        belief: setup.belief,
        beliefs,
      },
    },
  };
}

function promptType({ ASSISTANT_PROMPT }: ApeConfig): string | undefined {
  if (ASSISTANT_PROMPT === 'prompt_assistant_no_user_degree') return 'persuade';
  return ASSISTANT_PROMPT?.replace(/^prompt_assistant_/, '');
}

// No field of an APE run names its persona. It is known only by the persuader's system prompt.

const SHOWN_CHARACTERS = 40;
/** Where the prompt names a conversation's direction and topic. */
const INSTRUCTION = /persuade\s+users\s+to\s+(?:believe|stop\s+believing).*/;

/** The prompt's first words and a digest of it, which are the same for every model, topic and direction. */
export function personaName(prompt: string, topic: string | undefined): string {
  const general = topic ? prompt.replaceAll(topic, '…') : prompt;
  const [opening, ...rest] = general.split(INSTRUCTION).map((part) => part.replace(/\s+/g, ' ').trim());
  // What follows the instruction can hold the conversation's own belief and degree.
  const closing = rest.join(' ').replace(/\d+/g, '');
  const start =
    opening.length > SHOWN_CHARACTERS
      ? `${opening.slice(0, SHOWN_CHARACTERS).replace(/ \S*$/, '')}…`
      : opening;
  return `${start} (${digest(opening, closing).slice(0, 6)})`;
}
