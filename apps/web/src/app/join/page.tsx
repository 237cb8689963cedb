import type { Metadata } from 'next';

export const metadata: Metadata = { title: 'Join' };

export { JoinPage as default } from '../../access/join.tsx';
