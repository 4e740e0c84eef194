<script lang="ts">
  import type { Briefing } from '../../server/study/briefing.js';
  import { pageTitle, areaOf, AREAS } from './pages.js';
  import { route } from './page-route.js';

  let { briefing }: { briefing: Briefing | undefined } = $props();
  const isOwner = $derived(briefing?.you.role === 'owner');
  const title = $derived(isOwner ? pageTitle(route.page) : briefing?.task.title);
  const here = $derived(areaOf(route.page));
</script>

<svelte:head><title>{title ? `${title} · ` : ''}judgecheck</title></svelte:head>

<header>
  <div>
    <strong>
      <img src="icon.svg" alt="" width="20" height="20" />
      {#if isOwner}<a class="home" href={route.to('overview')}>judgecheck</a>{:else}judgecheck{/if}
    </strong>
    {#if isOwner}
      <nav aria-label="Study">
        {#each AREAS as area (area.title)}
          <a href={route.to(area.pages[0].page)} aria-current={area === here || undefined}>{area.title}</a>
        {/each}
      </nav>
      <a class="label" href={route.to('label')} aria-current={route.page === 'label' ? 'page' : undefined}>
        Label
      </a>
    {/if}
    {#if briefing?.demo}<span class="tag">Demo · simulated data</span>{:else if briefing}<span class="muted">
        {briefing.you.name}
      </span>{/if}
  </div>
</header>

<style>
  header {
    background: var(--card);
    border-bottom: 1px solid var(--line);
  }
  div {
    display: flex;
    flex-wrap: wrap;
    align-items: center;
    justify-content: space-between;
    gap: 0.2rem 1rem;
    max-width: 72rem;
    margin: 0 auto;
    padding: 0.5rem 1rem;
  }
  strong {
    display: flex;
    align-items: center;
    gap: 0.4rem;
  }
  nav {
    display: flex;
    flex: 1;
    flex-wrap: wrap;
  }
  a {
    color: var(--muted);
    font-size: 0.9rem;
    text-decoration: none;
    padding: 0.3rem 0.55rem;
    border-radius: 6px;
    outline-offset: -3px;
  }
  .home {
    color: inherit;
    font-size: 1rem;
    padding-left: 0;
  }
  .label {
    margin-left: auto;
    border: 1px solid var(--control-line);
    padding-block: 0.15rem;
  }
  a:hover {
    color: var(--text);
  }
  a[aria-current] {
    color: var(--accent);
    background: var(--accent-wash);
    font-weight: 600;
  }
  @media (max-width: 46rem) {
    nav {
      order: 1;
      justify-content: space-between;
      flex-basis: 100%;
    }
  }
  @media (max-width: 30rem) {
    a {
      padding-inline: 0.45rem;
    }
  }
</style>
