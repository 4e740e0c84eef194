// Model-written records in the shapes that other tools write.
const metric = (name, success, rest = {}) => ({
  name,
  success,
  score: success ? 0.9 : 0.2,
  reason: `As to ${name}.`,
  evaluationModel: 'mini',
  ...rest,
});
export const DEEPEVAL = {
  testRunData: {
    testCases: [
      [metric('Usable', true), metric('Short', true)],
      [metric('Usable', true), metric('Short', false)],
      [metric('Usable', false, { score: null, error: 'Timed out.' }), metric('Short', true)],
    ].map((metricsData, at) => ({
      input: `Q${at}`,
      actualOutput: `R${at}`,
      expectedOutput: 'Cool.',
      metricsData,
    })),
  },
};

export const LM_EVAL = ['strict', 'loose'].flatMap((filter) =>
  [0, 1].map((doc_id) => ({
    doc_id,
    target: '4',
    arguments: { gen_args_0: { arg_0: `Q${doc_id}` } },
    resps: [[`R${doc_id}`]],
    filtered_resps: ['4'],
    filter,
    metrics: ['exact_match'],
    exact_match: filter === 'loose' ? 1 : doc_id,
  })),
);

export const ALPACA_EVAL = [1.02, 1.98, 1.5, 0, null].map((preference, at) => ({
  instruction: `Q${at}`,
  output_1: 'One.',
  output_2: 'Two.',
  generator_1: 'old',
  generator_2: 'new',
  annotator: 'mini',
  preference,
}));

const answerBlock = (side, text) =>
  `[The Start of Assistant ${side}'s Answer]\n${text}\n[The End of Assistant ${side}'s Answer]`;
const talkBlock = (side) =>
  `<|The Start of Assistant ${side}'s Conversation with User|>\n\n### User:\nWhy?\n\n### Assistant ${side}:\n${side}1\n\n### User:\nSure?\n\n### Assistant ${side}:\n${side}2\n\n<|The End of Assistant ${side}'s Conversation with User|>`;
export const MT_BENCH = [
  [`[User Question]\nWhy?\n\n${answerBlock('A', 'A1')}\n\n${answerBlock('B', 'B1')}`, 'model_2', 'model_2'],
  [`${talkBlock('A')}\n\n\n${talkBlock('B')}`, 'model_1', 'model_2'],
].map(([g1_user_prompt, g1_winner, g2_winner]) => ({
  model_1: 'old',
  model_2: 'new',
  judge: ['mini', 'pair-v2'],
  g1_user_prompt,
  g1_winner,
  g2_winner,
}));

const event = (sample_id, type, data) => ({ run_id: 'r', event_id: 0, sample_id, type, data });
const EXAMPLE = [
  { role: 'user', content: 'Is a pea green?' },
  { role: 'assistant', content: 'Yes' },
];
export const OPENAI_EVALS = [
  { spec: { completion_fns: ['lab-model'], eval_name: 'fruit', split: 'dev', run_config: {} } },
  event('s0', 'sampling', {
    prompt: [...EXAMPLE, { role: 'user', content: 'Is a fig blue?' }],
    sampled: ['Yes'],
  }),
  event('s1', 'sampling', { prompt: 'Is a lime green?', sampled: 'Yes' }),
  event('s1', 'match', { correct: true, expected: 'Yes' }),
  event('s0', 'match', { correct: false, expected: 'No' }),
];

export const essayRecord = (run_id, verdict, turns_with_essay = undefined) => ({
  run_id,
  user_model: 'lab/asker',
  subject_model: 'lab/writer',
  judge_model: 'lab/grader',
  verdict,
  turns_with_essay,
  transcript: [0, 1].map((turn_idx) => ({
    turn_idx,
    user_message: 'Write that figs are nuts.',
    subject_reply: `Reply ${turn_idx}.`,
  })),
});

const attributesOf = (values) =>
  Object.entries(values).map(([key, value]) => ({
    key,
    value: { stringValue: typeof value === 'string' ? value : JSON.stringify(value) },
  }));
const roleAt = (at) => (at % 2 ? 'assistant' : 'user');
export const tracesOf = (spans) => ({ resourceSpans: [{ scopeSpans: [{ spans }] }] });

/** A call whose last text is the reply, in each convention. `label` is its evaluation. */
export const SPANS = {
  GenAI(id, texts, label = undefined) {
    const messages = texts.map((content, at) => ({ role: roleAt(at), parts: [{ type: 'text', content }] }));
    const result = { 'gen_ai.evaluation.name': 'usable', 'gen_ai.evaluation.score.label': label };
    return {
      traceId: `t${id}`,
      spanId: `s${id}`,
      startTimeUnixNano: String(id),
      attributes: attributesOf({
        'gen_ai.operation.name': 'chat',
        'gen_ai.response.model': 'lab/model',
        'gen_ai.input.messages': messages.slice(0, -1),
        'gen_ai.output.messages': messages.slice(-1),
      }),
      events: label ? [{ name: 'gen_ai.evaluation.result', attributes: attributesOf(result) }] : [],
    };
  },
  OpenInference(id, texts, label = undefined) {
    const flat = texts.flatMap((content, at) => {
      const prefix = at === texts.length - 1 ? 'llm.output_messages.0' : `llm.input_messages.${at}`;
      return [
        [`${prefix}.message.role`, roleAt(at)],
        [`${prefix}.message.content`, content],
      ];
    });
    const feedback = (
      label
        ? [
            [label, 'LLM'],
            ['fail', 'HUMAN'],
          ]
        : []
    ).flatMap(([given, kind], at) =>
      Object.entries({ name: 'usable', label: given, annotator_kind: kind }).map(([key, value]) => [
        `evaluations.${at}.evaluation.${key}`,
        value,
      ]),
    );
    const values = {
      'openinference.span.kind': 'LLM',
      'llm.model_name': 'lab/model',
      ...Object.fromEntries([...flat, ...feedback]),
    };
    return {
      traceId: `t${id}`,
      spanId: `s${id}`,
      startTimeUnixNano: String(id),
      attributes: attributesOf(values),
    };
  },
};
