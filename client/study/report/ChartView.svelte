<script lang="ts">
  import type { Chart } from '../../../server/report/document.js';
  import { drawChart } from '../../../server/report/render/chart.js';
  import type { ItemFilter } from '../../../server/study/review.js';
  import Scroll from '../Scroll.svelte';

  let { chart, linkTo }: { chart: Chart; linkTo?: (filter: ItemFilter) => string } = $props();

  function draw(element: HTMLElement): void {
    const svg = drawChart(chart, { linkTo });
    // Plot names each layer for debugging, which a screen reader would read out.
    for (const layer of svg.querySelectorAll('g[aria-label]')) layer.removeAttribute('aria-label');
    for (const link of svg.querySelectorAll('a')) link.setAttribute('aria-label', link.textContent);
    svg.setAttribute('role', svg.querySelector('a') ? 'group' : 'img');
    element.replaceChildren(svg);
  }
</script>

<figure>
  <figcaption class="muted">{chart.title}</figcaption>
  <Scroll label={chart.title}><div {@attach draw}></div></Scroll>
</figure>

<style>
  figure {
    margin: 0.5rem 0 0;
    min-width: 0;
  }
  /* It shrinks to fit, but no further than its text can be read. */
  div :global(svg) {
    max-width: max(100%, 28rem);
    height: auto;
  }
  div :global(a:hover rect) {
    stroke: currentColor;
  }
</style>
