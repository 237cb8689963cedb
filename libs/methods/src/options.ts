import { z } from 'zod';

/** The widths of a network's hidden layers. */
export const widths = z.array(z.int().min(1).max(4096)).min(1).max(8);
