import type { Caller } from '@credence/registry';
import type DataLoader from 'dataloader';

import type { Auth } from '../access/auth.ts';
import { createLoaders, type Loaders } from './loaders.ts';

export interface Context {
  caller: Caller;
  auth: Auth;
  loaders: Loaders;
}

export const loadIf = <T>(loader: DataLoader<string, T>, id: string | null): Promise<T> | null =>
  id === null ? null : loader.load(id);

export const createContext = (caller: Caller, auth: Auth): Context => ({
  caller,
  auth,
  loaders: createLoaders(caller.registry),
});
