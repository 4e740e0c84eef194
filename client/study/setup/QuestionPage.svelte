<script lang="ts">
  import type { Briefing } from '../../../server/study/briefing.js';
  import type { QuestionOffer } from '../../../server/study/choosing.js';
  import { api } from '../../shared/api.js';
  import Loading from '../../shared/Loading.svelte';
  import { Resource } from '../../shared/resource.svelte.js';
  import GuidelinesEditor from './GuidelinesEditor.svelte';
  import QuestionPicker from './QuestionPicker.svelte';

  let { briefing, onchange }: { briefing: Briefing; onchange: () => Promise<void> } = $props();
  const offer = new Resource(() => api<QuestionOffer>('GET', 'tasks'));
  const reload = async (): Promise<void> => void (await Promise.all([offer.load(), onchange()]));
</script>

<Loading resource={offer}>
  {#snippet children({ tasks, isChosen })}
    <section class="card">
      <h2>The question that people and the judge answer</h2>
      <QuestionPicker {briefing} {tasks} {isChosen} onchange={reload} />
    </section>
    {#if isChosen}
      <h2>Guidelines</h2>
      {#key JSON.stringify(briefing.task) + tasks.find(({ name }) => name === briefing.task.name)?.guidelines}
        <GuidelinesEditor {briefing} onchange={reload} />
      {/key}
    {/if}
  {/snippet}
</Loading>
