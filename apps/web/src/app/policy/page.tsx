import type { Metadata } from 'next';

export const metadata: Metadata = { title: 'Policy' };

export { PolicyPage as default } from '../../reviews/policy-page.tsx';
