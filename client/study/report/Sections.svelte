<script lang="ts">
  import type { Chart } from '../../../server/report/charts/chart.js';
  import type { TextTable } from '../../../server/report/table.js';
  import type { ItemFilter } from '../../../server/study/review.js';
  import DataTable from '../DataTable.svelte';
  import ChartView from './ChartView.svelte';

  interface Props {
    tables: TextTable[];
    charts: Chart[];
    linkTo?: (filter: ItemFilter) => string;
  }
  let { tables, charts, linkTo }: Props = $props();
</script>

{#each tables as { id, title, columns, rows, notes } (id)}
  <section class="card" {id}>
    <h2>{title}</h2>
    <DataTable
      {title}
      {columns}
      {notes}
      rows={rows.map(({ cells, items }) => ({ cells, href: items && linkTo?.(items) }))}
    />
    {#each charts.filter(({ table }) => table === id) as chart (chart.id)}<ChartView {chart} />{/each}
  </section>
{/each}
