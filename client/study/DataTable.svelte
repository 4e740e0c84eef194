<script lang="ts">
  import Scroll from './Scroll.svelte';

  interface Props {
    title: string;
    columns: string[];
    rows: { cells: string[]; href?: string }[];
    notes?: string[];
  }
  let { title, columns, rows, notes = [] }: Props = $props();
</script>

<Scroll label={title}>
  <table>
    <caption class="unseen">{title}</caption>
    <thead>
      <tr>
        {#each columns as column, index (index)}<th scope="col">
            {#each column.split(/(?<=_)/) as part, at (at)}{part}<wbr />{/each}
          </th>{/each}
      </tr>
    </thead>
    <tbody>
      {#each rows as { cells: [name, ...cells], href }, row (row)}
        <tr class={{ linked: href }}>
          <th scope="row">
            {#if href}<a {href}>{name}</a>{:else}{name}{/if}
          </th>
          {#each cells as cell, index (index)}
            {const [value, interval] = $derived(cell.split(/ (?=\[.*\]$)/))}
            <td>
              {value}
              {#if interval}<span>{interval}</span>{/if}
            </td>
          {/each}
        </tr>
      {/each}
    </tbody>
  </table>
</Scroll>
{#if notes.length > 0}<p class="muted">{notes.join(' ')}</p>{/if}

<style>
  /* Where room is short, an interval goes under its value. */
  span {
    display: inline-block;
    white-space: nowrap;
    color: var(--muted);
    font-size: 0.85em;
  }
  .linked {
    position: relative;
  }
  .linked:hover {
    background: var(--accent-wash);
  }
  /* The whole row is the link. */
  a::after {
    content: '';
    position: absolute;
    inset: 0;
  }
</style>
