import type { Metadata } from 'next';

export const metadata: Metadata = { title: 'Version' };

export { VersionPage as default } from '../../versions/page.tsx';
