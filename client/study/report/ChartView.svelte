<script lang="ts">
  import type { Chart } from '../../../server/report/document.js';
  import { drawChart } from '../../../server/report/render/chart.js';
  import Scroll from '../Scroll.svelte';
  import { linkTo } from './links.js';

  let { chart, heading }: { chart: Chart; heading?: string } = $props();
  let room = $state(0);
  /** In steps, so that a scroll bar that comes and goes draws nothing anew. */
  const width = $derived(Math.min(880, 20 * Math.floor(room / 20)));

  function draw(element: HTMLElement): void {
    if (width === 0) return;
    const svg = drawChart(chart, { width, linkTo });
    // Plot names each layer for debugging, which a screen reader would read out.
    for (const layer of svg.querySelectorAll('g[aria-label]')) layer.removeAttribute('aria-label');
    for (const link of svg.querySelectorAll('a')) link.setAttribute('aria-label', link.textContent);
    svg.setAttribute('role', svg.querySelector('a') ? 'group' : 'img');
    element.replaceChildren(svg);
  }
</script>

<figure class={chart.kind} bind:clientWidth={room}>
  {#if chart.title !== heading}<figcaption class="muted">
      {chart.title.replace(`${heading}: `, 'In the ')}
    </figcaption>{/if}
  <Scroll label={chart.title}><div {@attach draw}></div></Scroll>
</figure>

<style>
  figure {
    flex: 1 1 100%;
    margin: 0.5rem 0 0;
    min-width: 0;
  }
  .grid,
  .scatter {
    flex-basis: 24rem;
  }
  div :global(svg) {
    display: block;
  }
  /* It shrinks to fit, but no further than its text can be read. */
  :is(.grid, .series) div :global(svg) {
    max-width: max(100%, 19rem);
    height: auto;
  }
  .series div :global(svg) {
    min-width: 34rem;
  }
  div :global(a:hover :is(rect, circle)) {
    stroke: currentColor;
  }
</style>
