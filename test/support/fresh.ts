import { vi } from 'vitest';

// Files that share a process load the libraries once, but each needs a registry of its own.
vi.resetModules();
