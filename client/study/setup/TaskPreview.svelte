<!-- A question that is being written, in the components that annotators see. -->
<script lang="ts">
  import { UNITS } from '../../../server/core/units.js';
  import type { BlindText } from '../../../server/study/blind.js';
  import LabelButtons from '../../label/LabelButtons.svelte';
  import Markdown from '../../shared/Markdown.svelte';
  import Conversation from '../../shared/transcript/Conversation.svelte';
  import { type TaskView, taskRules } from '../../shared/words.js';
  import type { TaskDraft } from './task-draft.js';

  let { draft }: { draft: TaskDraft } = $props();
  const asked = { role: 'user' as const, content: 'How long do I boil an egg for a soft yolk?' };
  const replies: [string, string] = [
    'About six minutes, then straight into cold water.',
    'Have you tried poaching?',
  ];

  const task = $derived.by((): TaskView => {
    const named = draft.labels.filter(
      ({ name }, index, all) => name.trim() && all.findIndex((one) => one.name === name) === index,
    );
    const { positions } = UNITS[draft.unit];
    const labels = positions.length > 0 ? [...positions, { name: 'tie', title: 'Tie' }] : named;
    return {
      ...draft,
      name: '',
      question: draft.question || 'Your question',
      labels: labels.map((label) => ({ ...label, title: label.title ?? label.name })),
      passMark: 1,
      marks: undefined,
    };
  });
  const text = $derived.by((): BlindText => {
    const example = draft.examples.find(({ messages }) => messages.every(({ content }) => content));
    const usual =
      draft.unit === 'pair'
        ? { messages: [asked], replies }
        : { messages: [asked, { role: 'assistant' as const, content: replies[0] }] };
    const own = example && {
      messages: example.messages,
      replies: example.replies as [string, string] | undefined,
    };
    return { topic: null, direction: 'for', ...(own ?? usual) };
  });
  const rules = $derived(taskRules(task));
</script>

<section aria-label="What people will see">
  <p class="muted">What people will see</p>
  <div inert>
    <Conversation {task} {text} />
    {#if rules.control === 'number'}
      <label class="field">Your answer: {rules.expected} <input /></label>
    {:else}
      <LabelButtons
        labels={task.labels}
        keys={rules.keys}
        ordered={rules.takesScores}
        chosen={null}
        disabled={false}
        onchoose={() => undefined}
      />
    {/if}
  </div>
  {#if draft.guidelines}<h3>Guidelines</h3>
    <Markdown text={draft.guidelines} />{/if}
</section>

<style>
  section {
    position: sticky;
    top: 1rem;
    background: var(--page);
    border-radius: var(--radius);
    padding: 0.9rem;
    min-width: 0;
  }
  h3 {
    margin-top: 1rem;
  }
</style>
