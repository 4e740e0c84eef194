<script lang="ts">
  import { splitInterval } from '../../server/report/numbers.js';
  import Scroll from './Scroll.svelte';

  interface Props {
    title: string;
    columns: string[];
    rows: { cells: string[]; href?: string; meaning?: string }[];
    notes?: string[];
  }
  let { title, columns, rows, notes = [] }: Props = $props();

  const isExplained = $derived(rows.some(({ meaning }) => meaning));
</script>

<Scroll label={title}>
  <table>
    <caption class="unseen">{title}</caption>
    <thead>
      <tr>
        {#each columns as column, index (index)}<th scope="col">
            {#each column.split(/(?<=_)/) as part, at (at)}{part}<wbr />{/each}
          </th>{/each}
        {#if isExplained}<th scope="col" class="meaning"><span class="unseen">Meaning</span></th>{/if}
      </tr>
    </thead>
    <tbody>
      {#each rows as { cells: [name, ...cells], href, meaning }, row (row)}
        <tr class={{ linked: href }}>
          <th scope="row">
            {#if href}<a {href}>{name}</a>{:else}{name}{/if}
            {#if meaning}<small>{meaning}</small>{/if}
          </th>
          {#each cells as cell, index (index)}
            {const [value, interval] = $derived(splitInterval(cell))}
            <td class={{ short: value.length < 12 }}>
              {value}
              {#if interval}<span>{interval}</span>{/if}
            </td>
          {/each}
          {#if isExplained}<td class="meaning">{meaning}</td>{/if}
        </tr>
      {/each}
    </tbody>
  </table>
</Scroll>
{#if notes.length > 0}<p class="muted">{notes.join(' ')}</p>{/if}

<style>
  /* Where room is short, an interval goes under its value. */
  td span {
    display: inline-block;
    white-space: nowrap;
    color: var(--muted);
    font-size: 0.85em;
  }
  .short {
    min-width: 3.4rem;
  }
  .meaning {
    min-width: 12rem;
    color: var(--muted);
  }
  small {
    display: none;
    color: var(--muted);
    font-weight: 400;
  }
  /* With no room beside a figure, its meaning goes under its name. */
  @media (max-width: 30rem) {
    .meaning {
      display: none;
    }
    small {
      display: block;
      min-width: 8rem;
    }
    th,
    td {
      padding-right: 0.4rem;
    }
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
