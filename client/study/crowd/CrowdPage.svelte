<script lang="ts">
  import { onMount } from 'svelte';
  import type { CheckItem } from '../../../server/study/crowd/check-items.js';
  import type { Crowd } from '../../../server/study/crowd/crowd-members.js';
  import { api } from '../../shared/api.js';
  import Loading from '../../shared/Loading.svelte';
  import { Resource } from '../../shared/resource.svelte.js';
  import type { TaskView } from '../../shared/words.js';
  import CheckItems from './CheckItems.svelte';
  import LinkSettings from './LinkSettings.svelte';
  import People from './People.svelte';

  let { task }: { task: TaskView } = $props();

  const POLL_MS = 5000;
  const crowd = new Resource(() => api<Crowd>('GET', 'open-link'));
  const checks = new Resource(() => api<CheckItem[]>('GET', 'checks'));
  const reload = async (): Promise<void> => void (await Promise.all([crowd.load(), checks.load()]));

  onMount(() => {
    const timer = setInterval(() => !document.hidden && reload(), POLL_MS);
    return () => clearInterval(timer);
  });
</script>

<Loading resource={crowd}>
  {#snippet children({ link, people, warnings })}
    <LinkSettings {link} {warnings} onchange={reload} />
    {#if link}<People {people} limit={link.people} onchange={reload} />{/if}
    <Loading resource={checks}>
      {#snippet children(items)}<CheckItems {task} {items} onchange={reload} />{/snippet}
    </Loading>
  {/snippet}
</Loading>
