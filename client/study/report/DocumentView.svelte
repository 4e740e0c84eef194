<!-- Draws any document: its answer and next step on one card, and its details closed beneath. -->
<script lang="ts">
  import type { Snippet } from 'svelte';
  import type { Document, Section } from '../../../server/report/document.js';
  import type { ItemFilter } from '../../../server/study/review.js';
  import DataTable from '../DataTable.svelte';
  import ChartView from './ChartView.svelte';
  import Fold from './Fold.svelte';
  import StepView from './StepView.svelte';

  interface Props {
    document: Document;
    /** Makes rows and cells links to their items. */
    linkTo?: (filter: ItemFilter) => string;
    /** Goes between the answer and the details. */
    children?: Snippet;
  }
  let { document, linkTo, children }: Props = $props();

  const NOTICES = { holds: 'good', fails: 'bad', undecided: 'caution' };
  const { title, target, sections, next } = $derived(document);
</script>

{#snippet content({ title = '', tone, table, sentences = [], list = [], charts = [], steps = [] }: Section)}
  {#if table}
    <DataTable
      {title}
      columns={table.columns}
      notes={table.notes}
      rows={table.rows.map(({ cells, items, meaning }) => ({
        cells,
        meaning,
        href: items && linkTo?.(items),
      }))}
    />
  {/if}
  {#if sentences.length > 0}<p class={tone && ['notice', NOTICES[tone]]}>{sentences.join(' ')}</p>{/if}
  {#if list.length > 0}
    <ul>
      {#each list as entry, index (index)}<li>{entry}</li>{/each}
    </ul>
  {/if}
  {#each charts as chart (chart.id)}<ChartView {chart} {linkTo} />{/each}
  {#each steps as step, index (index)}<StepView {step} {target} />{/each}
{/snippet}

<section class="card" aria-label={title}>
  {#each sections.filter(({ isDetail }) => !isDetail) as section (section.id)}
    <div id={section.id}>
      {#if section.title}<h2>{section.title}</h2>{/if}
      {@render content(section)}
    </div>
  {/each}
  {#if next}<StepView step={next} {target} isNext />{/if}
</section>
{@render children?.()}
{#each sections.filter(({ isDetail }) => isDetail) as section (section.id)}
  <Fold title={section.title ?? ''} id={section.id}>{@render content(section)}</Fold>
{/each}

<style>
  section {
    padding-block: 0.8rem;
  }
  h2 {
    font-size: 1rem;
    margin: 0.6rem 0 0;
  }
  section :global(p) {
    max-width: none;
    margin-bottom: 0.3rem;
  }
  section .notice {
    padding-block: 0.5rem;
    line-height: 1.4;
  }
  section :global(:is(th, td)) {
    padding-block: 0.1rem;
  }
</style>
