<!-- Chooses the form in which an item is answered. Each form listens for its own keys while it is open. -->
<script lang="ts">
  import type { BlindItem } from '../../server/study/blind.js';
  import { taskRules, labelTitle, type TaskView } from '../shared/words.js';
  import type { Answer } from './given-answer.js';
  import LabelButtons from './LabelButtons.svelte';
  import MarksForm from './MarksForm.svelte';
  import NumberForm from './NumberForm.svelte';

  interface Props {
    task: TaskView;
    item: BlindItem;
    /** What they have entered so far. */
    answer: Answer;
    disabled: boolean;
    /** A part of the answer, to be kept as a draft. */
    onchange: (part: Partial<Answer>) => void;
    /** The part that completes the answer. */
    onsubmit: (part: Partial<Answer>) => void;
    /** A form that had the focus is gone. */
    onleave: () => void;
  }
  let { task, item, answer, disabled, onchange, onsubmit, onleave }: Props = $props();

  const rules = $derived(taskRules(task));
  let marking = $state(false);
  const repliedTurns = $derived(
    item.messages
      .filter(({ role }) => role === 'assistant')
      .flatMap(({ content }, index) => (content ? index + 1 : [])),
  );

  function choose(label: string): void {
    marking = item.phase === 'main' && label === task.marks?.label;
    if (!marking) onsubmit({ label, marks: undefined });
  }

  function closeMarks(): void {
    marking = false;
    onleave();
  }
</script>

{#if marking && task.marks && !disabled}
  {const { label } = $derived(task.marks)}
  <MarksForm
    title={labelTitle(task, label)}
    asked={task.marks}
    turns={repliedTurns}
    marks={answer.marks}
    onchange={(marks) => onchange({ marks })}
    onsave={(marks) => onsubmit({ label, marks })}
    onclose={closeMarks}
  />
{:else if rules.control === 'number'}
  <NumberForm
    {rules}
    text={answer.label ?? ''}
    {disabled}
    onchange={(text) => onchange({ label: text || null })}
    onsave={choose}
    {onleave}
  />
{:else}
  <LabelButtons
    labels={task.labels}
    keys={rules.keys}
    ordered={rules.takesScores}
    chosen={answer.label}
    {disabled}
    onchoose={choose}
  />
{/if}
