import { defineConfig } from 'vite';

// A short command spends most of its time finding and reading modules, so the server is bundled too.
export default defineConfig({
  ssr: { noExternal: true, external: ['express', 'helmet', 'open'] },
  build: {
    ssr: true,
    target: 'node20',
    outDir: 'dist/server',
    license: { fileName: 'licenses.md' },
    rolldownOptions: {
      input: {
        index: 'server/index.ts',
        'cli/main': 'server/cli/main.ts',
        'actions/worker': 'server/actions/worker.ts',
        'actions/swap-files': 'server/actions/swap-files.ts',
        // `npm start` asks it which words are commands.
        'cli/program': 'server/cli/program.ts',
        // Tests and benchmarks load these in processes of their own.
        'store/driver': 'server/store/driver.ts',
        'store/open': 'server/store/open.ts',
        'store/migrations': 'server/store/migrations.ts',
      },
      checks: { bundlerTimings: false },
      output: { chunkFileNames: 'chunks/[name]-[hash].js' },
    },
  },
});
