import type { Metadata } from 'next';

export const metadata: Metadata = { title: 'Train' };

export { TrainPage as default } from '../../runs/train-page.tsx';
