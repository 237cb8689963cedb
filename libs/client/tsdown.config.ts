import { defineConfig } from 'tsdown';

// With its types and libraries inside, so that users install nothing else.
export default defineConfig({
  entry: 'src/credence.ts',
  platform: 'neutral',
  tsconfig: '../../tsconfig.base.json',
  dts: { generator: 'oxc' },
  deps: { alwaysBundle: () => true, onlyBundle: false },
});
