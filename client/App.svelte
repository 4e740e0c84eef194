<script lang="ts">
  import type { Briefing } from '../server/study/briefing.js';
  import LabelPage from './label/LabelPage.svelte';
  import { api, hasToken } from './shared/api.js';
  import Header from './shared/Header.svelte';
  import Loading from './shared/Loading.svelte';
  import { Resource } from './shared/resource.svelte.js';
  import { route } from './shared/page-route.js';

  const briefing = new Resource(() => api<Briefing>('GET', 'briefing'));
</script>

<Header briefing={briefing.value} />
{#if !hasToken()}
  <main>
    <h1>You need your link</h1>
    <p>
      Open the private link that you were sent. The owner's link is printed where <code>
        judgecheck serve
      </code> runs.
    </p>
  </main>
{:else if !briefing.value}
  <main>
    <h1 class="unseen">judgecheck</h1>
    <Loading resource={briefing} />
  </main>
{:else if briefing.value.you.role !== 'owner' || route.page === 'label'}
  <LabelPage briefing={briefing.value} refresh={briefing.load} />
{:else}
  {#await import('./study/StudyPages.svelte') then { default: StudyPages }}
    <StudyPages briefing={briefing.value} refresh={briefing.load} />
  {:catch}
    <main>
      <p class="notice bad" role="alert">This page couldn't be loaded. Check the connection and reload.</p>
    </main>
  {/await}
{/if}
