<script lang="ts">
  import type { ToolUse } from '../../../server/core/dialogue.js';
  import Text from './Text.svelte';
  import { describeCall, glimpse, namedArguments, reportsError } from './tools.js';

  let { use }: { use: ToolUse } = $props();
  const named = $derived(
    namedArguments(use.arguments) ?? (use.arguments ? [['Arguments', use.arguments]] : []),
  );
</script>

<details class="tool">
  <summary>
    {#if reportsError(use)}<span class="tag">error</span>{/if}
    <bdi>{describeCall(use)}</bdi>
    {#if use.result !== undefined}→ <bdi>{glimpse(use.result) || 'nothing'}</bdi>{/if}
  </summary>
  <dl>
    <dt>Tool</dt>
    <dd><Text text={use.name} raw /></dd>
    {#each named as [name, value], index (index)}
      <dt class="argument">{name}</dt>
      <dd><Text text={value} raw /></dd>
    {/each}
    {#if use.result !== undefined}
      <dt>Result</dt>
      <dd><Text text={use.result} raw /></dd>
    {/if}
  </dl>
</details>

<style>
  details {
    margin-top: 0.4rem;
    padding-left: 0.7rem;
    border-left: 3px solid var(--line);
  }

  summary {
    overflow-wrap: anywhere;
    font:
      0.8rem/1.5 ui-monospace,
      monospace;
  }

  .tag {
    background: var(--bad-wash);
    color: var(--bad);
  }

  dl,
  dd {
    margin: 0.2rem 0;
  }

  .argument {
    color: var(--accent);
    font-family: ui-monospace, monospace;
  }

  dt {
    color: var(--muted);
    font-size: 0.75rem;
    font-weight: 600;
  }
</style>
