import type { NextConfig } from 'next';

export default {
  // The API serves these files, so the dashboard needs no server of its own.
  output: 'export',
  trailingSlash: true,
  // `npm run check` does this, and a first start should not wait for it.
  typescript: { ignoreBuildErrors: true },
} satisfies NextConfig;
