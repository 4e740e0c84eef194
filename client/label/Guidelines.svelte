<script lang="ts">
  import type { Briefing } from '../../server/study/briefing.js';
  import Markdown from '../shared/Markdown.svelte';
  import { questionsIn } from '../shared/task-questions.js';
  import { renderChanges } from './render-changes.js';
  import ScaleLegend from './ScaleLegend.svelte';

  let { briefing, showChanges = false }: { briefing: Briefing; showChanges?: boolean } = $props();
  const { changes } = $derived(briefing);
</script>

{#if showChanges && changes}
  <div class="notice">
    <h3>What changed</h3>
    <div class="changes" {@attach (element) => element.replaceChildren(renderChanges(changes))}></div>
  </div>
{/if}
<Markdown text={briefing.guidelines.text} />
{#each questionsIn(briefing.task) as task (task.name)}
  <ScaleLegend {task} heading={briefing.task.also ? `The scale for ${task.title}` : 'The scale'} />
{/each}

<style>
  .changes {
    position: relative;
    font-size: 0.9rem;
    :global {
      ins {
        background: var(--good-wash);
        color: var(--good);
      }
      del {
        color: var(--bad);
      }
      pre {
        white-space: pre-wrap;
      }
    }
  }
</style>
