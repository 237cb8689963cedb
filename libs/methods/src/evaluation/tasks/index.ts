import type { Task } from '@credence/contracts';

import type { Fitted } from '../../predictor.ts';
import type { Workbench } from '../../training/fit.ts';
import type { Examiner } from '../examiner.ts';
import { classification } from './classification.ts';
import { regression } from './regression.ts';
import { superResolution } from './super-resolution.ts';

const EXAMINERS: Record<Task, (workbench: Workbench, fitted: Fitted) => Examiner> = {
  classification,
  regression,
  'super-resolution': superResolution,
};

export const createExaminer = (workbench: Workbench, fitted: Fitted): Examiner =>
  EXAMINERS[fitted.manifest.task](workbench, fitted);
