<!-- Draws any document: its conclusion and next step first, a card for each picture, and its details closed. -->
<script lang="ts">
  import type { Snippet } from 'svelte';
  import type { Document, Section } from '../../../server/report/document.js';
  import DataTable from '../DataTable.svelte';
  import ChartView from './ChartView.svelte';
  import Fold from './Fold.svelte';
  import { linkTo } from './links.js';
  import StepButton from './StepButton.svelte';
  import StepView from './StepView.svelte';

  interface Props {
    document: Document;
    /** Goes before the details. */
    children?: Snippet;
  }

  let { document, children }: Props = $props();
  const NOTICES = { holds: 'good', fails: 'bad', undecided: 'caution' };
  const OUTCOMES = { holds: 'Holds.', fails: 'Fails.', undecided: 'Undecided.' };
  const { title, target, sections, next } = $derived(document);
  const opening = $derived(sections.find(({ id }) => id === 'opening'));
  const open = $derived(sections.filter((section) => section !== opening && !section.isDetail));
  const details = $derived(sections.filter(({ isDetail }) => isDetail));
</script>

{#snippet content({
  id,
  title = '',
  tone,
  table,
  sentences = [],
  list = [],
  charts = [],
  steps = [],
}: Section)}
  {#if tone}
    <p class={['notice', NOTICES[tone]]}>
      {#if id === 'opening' && charts.length > 0}<strong>{OUTCOMES[tone]}</strong>{/if}
      {sentences.join(' ')}
    </p>
  {/if}
  {#if charts.length > 0}
    <div class="charts">
      {#each charts as chart (chart.id)}<ChartView
          {chart}
          heading={id === 'opening' ? chart.title : title}
        />{/each}
    </div>
  {/if}
  {#if table}
    <DataTable
      {title}
      columns={table.columns}
      notes={table.notes}
      rows={table.rows.map((row) => ({ ...row, href: linkTo(row) }))}
    />
  {/if}
  {#if !tone && sentences.length > 0}<p>{sentences.join(' ')}</p>{/if}
  {#if list.length > 0}
    <ul>
      {#each list as entry, index (index)}<li>{entry}</li>{/each}
    </ul>
  {/if}
  {#if id !== 'opening'}
    {#each steps as step, index (index)}<StepView {step} {target} />{/each}
  {/if}
{/snippet}

{#if opening}
  <section class="card" id="opening" aria-label={title}>
    {@render content(opening)}
    {#if next}<StepView step={next} {target} isNext />{/if}
    {#if opening.steps?.length}
      <div class="row">
        {#each opening.steps as step, index (index)}<StepButton {step} {target} />{/each}
      </div>
    {/if}
  </section>
{/if}
{#each open as section (section.id)}
  <section class="card" id={section.id}>
    {#if section.title}<h2>{section.title}</h2>{/if}
    {@render content(section)}
  </section>
{/each}
{@render children?.()}
{#if details.length > 0}
  <section class="card">
    <h2>In detail</h2>
    {#each details as section (section.id)}
      <Fold title={section.title ?? ''} id={section.id}>{@render content(section)}</Fold>
    {/each}
  </section>
{/if}

<style>
  .charts {
    display: flex;
    flex-wrap: wrap;
    gap: 0 1.5rem;
  }
  .notice {
    margin-bottom: 0.4rem;
  }
  section :global(:is(th, td)) {
    padding-block: 0.2rem;
  }
</style>
