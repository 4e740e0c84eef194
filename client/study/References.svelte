<!-- A calibration item or hidden check, with the owner's reference for each question. -->
<script lang="ts" module>
  import type { calibrationItems } from '../../server/study/calibration/results.js';

  type Entry = ReturnType<typeof calibrationItems>[number];

  const referencesIn = ({ reference, also = {} }: Entry) => [reference, ...Object.values(also)];
  export const lacksReference = (entry: Entry): boolean => referencesIn(entry).includes(null);
  export const hasReference = (entry: Entry): boolean => referencesIn(entry).some(Boolean);
</script>

<script lang="ts">
  import Conversation from '../shared/transcript/Conversation.svelte';
  import { questionsIn } from '../shared/task-questions.js';
  import type { TaskView } from '../shared/words.js';
  import AskedHere from './AskedHere.svelte';
  import RulingForm from './RulingForm.svelte';

  let { task, entry, onchange }: { task: TaskView; entry: Entry; onchange: () => Promise<void> } = $props();
  const { item, text, reference, also } = $derived(entry);
</script>

<Conversation {task} {text} asks={!task.also}>
  {#each questionsIn(task) as question, index (question.name)}
    {#if task.also}<AskedHere task={question} direction={text.direction} />{/if}
    <RulingForm
      task={question}
      {item}
      ruling={index === 0 ? reference : (also?.[question.name] ?? null)}
      verb="Set the reference"
      {onchange}
    />
  {/each}
</Conversation>
