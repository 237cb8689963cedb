import type { Caller } from '@credence/registry';
import type DataLoader from 'dataloader';

import type { Auth } from '../access/auth.ts';
import type { Inference } from '../serving/inference.ts';
import { createLoaders, type Loaders } from './loaders.ts';

/** What all of a server's requests share. */
export interface Services {
  auth: Auth;
  inference: Inference;
}

export interface Context extends Services {
  caller: Caller;
  loaders: Loaders;
}

export const loadIf = <T>(loader: DataLoader<string, T>, id: string | null): Promise<T> | null =>
  id === null ? null : loader.load(id);

export const createContext = (caller: Caller, services: Services): Context => ({
  ...services,
  caller,
  loaders: createLoaders(caller.registry),
});
