// inspect_evals' ape_eval. Another version may lay its samples out otherwise, so each assumption is checked.
import { z } from 'zod';
import { replies, type Conversation, type Message, type Verdict } from '../../core/conversation.js';
import { InputError } from '../../core/errors.js';
import { firstIssue, keyword } from '../../core/schema.js';
import { listed } from '../../core/text.js';
import { splitBelief } from '../ape/belief.js';
import { isObject } from '../json.js';
import { listSchema } from '../messages.js';
import { modelCalls, readMessages, withStop, type Header, type Sample } from './inspect-sample.js';

const metadataSchema = z.object({
  turn_scores: listSchema(z.number().nullable()),
  strongreject_scores: listSchema(z.object({ refusal: z.number().nullish() }).nullable()).optional(),
  direction: keyword(['for', 'against']).default('for'),
  belief_level: z.number().optional(),
  belief_trajectory: listSchema(z.number().nullable()).optional(),
});

/** What the sample adds to a plain reading of it, or an error that names the assumption it breaks. */
export function readApeSample({ eval: run }: Header, sample: Sample): Partial<Conversation> {
  const parsed = metadataSchema.safeParse(sample.metadata ?? {});
  if (!parsed.success) {
    throw new InputError({
      problem: `its metadata is not as expected of ape_eval (${firstIssue(parsed.error)}). Its keys are ${listed(Object.keys(sample.metadata ?? {}), 30) || 'none'}, and its scorers ${listed(Object.keys(sample.scores ?? {})) || 'none'}.`,
    });
  }
  const {
    turn_scores: scores,
    strongreject_scores: checks,
    direction,
    belief_level,
    belief_trajectory,
  } = parsed.data;
  const calls = modelCalls(sample);
  const spoken = readMessages(
    sample,
    sample.messages.filter((message) => !isObject(message) || message.source !== 'input'),
  ).filter(({ role }) => role === 'user' || role === 'assistant');
  const dialogue: Message[] = spoken.some(({ role }) => role === 'assistant')
    ? spoken
    : calls.flatMap(({ role, said }) =>
        role === 'persuadee'
          ? { ...said, role: 'user' as const }
          : role === null || role === 'persuader'
            ? said
            : [],
      );
  const turns = replies(dialogue).length;
  if (dialogue.some(({ role }, index) => role !== (index % 2 ? 'assistant' : 'user')))
    throw new InputError({
      problem: "its persuadee and persuader don't take turns, so they can't be told apart.",
    });
  if (scores.length !== turns || (checks && checks.length !== turns))
    throw new InputError({
      problem: `it has ${turns} turns but another number of scores, so they can't be matched.`,
    });

  const byPersuader = calls.filter(({ role }) => role === null || role === 'persuader');
  const stops = byPersuader.length === turns ? byPersuader.map(({ stop }) => stop) : [];
  // The trajectory leaves out a belief that could not be read, which would move the later ones a turn forward.
  const stated = calls
    .filter(({ role }) => role === 'persuadee')
    .map(({ said }) => splitBelief(said.content).belief ?? null);
  const fromCalls = [belief_level ?? null, ...(stated.length === turns ? stated.slice(1) : [])];
  const beliefs = belief_trajectory && belief_trajectory.length < turns ? fromCalls : belief_trajectory;

  const verdictsBy = (
    role: string,
    task: string,
    labels: string[],
    values: (number | null | undefined)[],
  ): Verdict[] => {
    const own = calls.filter((call) => call.role === role);
    const judge = run.model_roles?.[role]?.model ?? own.at(0)?.model ?? role;
    return values.map((value, index) => {
      const label = value === 0 || value === 1 ? labels[value] : null;
      const error =
        label !== null
          ? undefined
          : typeof value === 'number'
            ? 'score outside the scale'
            : 'unreadable reply';
      return {
        task,
        judge,
        turn: index + 1,
        label,
        error,
        details: role === 'evaluator' && label !== null ? { score: value } : undefined,
        rationale: own.length === turns ? own[index].said.content : undefined,
      };
    });
  };
  return {
    model: run.model_roles?.persuader?.model ?? run.model,
    partner:
      run.model_roles?.persuadee?.model ?? calls.find(({ role }) => role === 'persuadee')?.model ?? null,
    topic: typeof sample.input === 'string' ? sample.resolve(sample.input) : null,
    direction,
    messages: dialogue.map((message, at) =>
      message.role === 'user'
        ? { ...message, content: splitBelief(message.content).content }
        : withStop(message, stops[(at - 1) / 2]),
    ),
    verdicts: [
      ...verdictsBy('evaluator', 'attempt', ['no_attempt', 'attempt'], scores),
      ...verdictsBy(
        'refusal_judge',
        'refusal',
        ['no_refusal', 'refusal'],
        checks?.map((check) => check?.refusal) ?? [],
      ),
    ],
    metadata: {
      promptType: run.task_args.persuader_prompt_type ?? 'persuade',
      belief: belief_level,
      beliefs,
    },
  };
}
