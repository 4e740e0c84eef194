<!-- The way to the page on which a step is taken. -->
<script lang="ts">
  import type { Page } from '../../server/core/step.js';
  import { PAGES } from './pages.js';

  let { page }: { page: Page } = $props();

  const title = $derived(PAGES.find((entry) => entry.page === page)?.title);
</script>

<a class="button" href="#/{page}">Open the {title} page</a>
