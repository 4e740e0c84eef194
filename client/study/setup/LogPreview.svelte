<script lang="ts">
  import { SvelteSet } from 'svelte/reactivity';
  import type { UploadOutline } from '../../../server/actions/import-upload.js';
  import { listed } from '../../../server/core/text.js';
  import { count } from '../../shared/words.js';
  import Opinions from '../Opinions.svelte';

  interface Props {
    logs: Extract<UploadOutline, { logs: unknown }>['logs'];
    scorer: string;
    onscorer: (scorer: string) => void;
  }

  let { logs, scorer, onscorer }: Props = $props();
  const { conversations, models, judges, tasks, opening, remarks } = $derived(logs);
  // A log that is read by one scorer no longer names the others.
  const scorers = new SvelteSet<string>();
  $effect.pre(() => [...logs.scorers, scorer].filter(Boolean).forEach((name) => scorers.add(name)));
</script>

<p>
  {count(conversations, 'conversation')}{models.length > 0 ? ` of ${listed(models)}` : ''}.
  {#if judges.length > 0}Judged by {listed(judges)}.
  {:else if tasks.length > 0}Their verdicts answer the question {listed(tasks.map((name) => `“${name}”`))}.
  {:else}They hold no verdict that has been read.{/if}
</p>
{#if scorers.size > 0}
  <div class="row">
    <label class="field">
      The scorer that is the judge
      <select bind:value={() => scorer, onscorer}>
        <option value="">No single one</option>
        {#each scorers as name (name)}<option>{name}</option>{/each}
      </select>
    </label>
  </div>
{/if}
{#if remarks.length > 0}
  <ul class="muted">
    {#each remarks as remark (remark)}<li>{remark}</li>{/each}
  </ul>
{/if}
{#if opening.length > 0}
  <details>
    <summary>How the first one begins</summary>
    <Opinions opinions={opening.map(({ role, content }) => ({ who: role, says: '', why: content }))} />
  </details>
{/if}
