import { task, type Task } from '@credence/contracts';

export interface MetricDefinition {
  title: string;
  /** `target` is for metrics that should match the operating point. */
  better: 'higher' | 'lower' | 'target';
  /** What is judged: the predictions, a score's ranking of mistakes, its ranking of an OOD set, and so on. */
  group: 'prediction' | 'error' | 'ood' | 'explanation' | 'operating-point';
  description: string;
  /** The tasks whose evaluations have it. */
  tasks: readonly Task[];
}

const CLASSES: Task[] = ['classification'];
const NUMBERS: Task[] = ['regression'];
const PIXELS: Task[] = ['super-resolution'];
const ROWS = [...CLASSES, ...NUMBERS];
const AMOUNTS = [...NUMBERS, ...PIXELS];
const ALL = task.options;

const define =
  (group: MetricDefinition['group'], usualTasks: readonly Task[] = CLASSES) =>
  (
    title: string,
    better: MetricDefinition['better'],
    description: string,
    tasks = usualTasks,
  ): MetricDefinition => ({
    title,
    better,
    group,
    description,
    tasks,
  });

const prediction = define('prediction');
const error = define('error');
const ood = define('ood', ALL);
const operating = define('operating-point');

const sigmaRisk = (sigma: number): MetricDefinition =>
  error(`σ-risk ${sigma}`, 'lower', `The error rate of rows whose scaled score is below ${sigma}.`);

const topK = (k: number, among = ''): MetricDefinition =>
  define('explanation')(
    `Top ${k}${among && `,${among}`}`,
    'higher',
    `How often a perturbed${among} column ranks in the explanation's top ${k}.`,
  );

/** In the order in which they are shown. */
export const METRICS = {
  accuracy: prediction('Accuracy', 'higher', 'The share of rows predicted correctly.'),
  balanced_accuracy: prediction('Balanced accuracy', 'higher', 'The mean recall of the classes.'),
  auc: prediction('AUC', 'higher', 'Area under the ROC curve, each class against the rest.'),
  psnr: prediction(
    'PSNR',
    'higher',
    'Peak signal-to-noise ratio in decibels, averaged over images.',
    PIXELS,
  ),
  rmse: prediction('RMSE', 'lower', 'The root of the mean squared error.', AMOUNTS),
  mae: prediction('MAE', 'lower', 'The mean absolute error.', AMOUNTS),
  mse: prediction('MSE', 'lower', 'The mean squared error, which gives UCE its scale.', PIXELS),
  nll: prediction('NLL', 'lower', 'The mean negative log-likelihood of the true label.', ROWS),
  brier: prediction('Brier score', 'lower', 'The mean squared error of the probabilities.'),
  ece: prediction(
    'ECE',
    'lower',
    'The gap between confidence and accuracy. Few rows bias it upward.',
  ),

  error_auroc: error('Error AUROC', 'higher', 'How often a mistake scores above a correct row.'),
  aurc: error('AURC', 'lower', 'The mean error as rows are accepted, most certain first.', ROWS),
  augrc: error('AUGRC', 'lower', 'The mean share of all rows that are accepted and wrong.'),
  pearson: error(
    'Pearson',
    'higher',
    'The correlation of the score with the size of the error.',
    ALL,
  ),
  spearman: error('Spearman', 'higher', 'The same correlation, on ranks.', ROWS),
  ause: error(
    'AUSE',
    'lower',
    'How much more error is left by dropping high scores than by dropping high errors.',
    AMOUNTS,
  ),
  uce: error(
    'UCE',
    'lower',
    'The gap between the score, as a variance, and the squared error. Few rows bias it upward.',
    AMOUNTS,
  ),
  'sigma_risk_0.1': sigmaRisk(0.1),
  'sigma_risk_0.2': sigmaRisk(0.2),
  'sigma_risk_0.3': sigmaRisk(0.3),
  'sigma_risk_0.4': sigmaRisk(0.4),

  ood_auroc: ood('OOD AUROC', 'higher', 'How often an OOD row scores above a familiar one.'),
  ood_aupr: ood('OOD AUPR', 'higher', "Average precision for OOD rows. Depends on the set's size."),
  ood_fpr95: ood('FPR at 95%', 'lower', 'Familiar rows flagged when 95% of OOD rows are caught.'),
  ood_caught: ood('Caught', 'higher', 'OOD rows whose verdict is unfamiliar.'),

  explanation_top1: topK(1),
  explanation_top3: topK(3),
  explanation_top5: topK(5),
  explanation_top1_continuous: topK(1, ' continuous'),
  explanation_top3_continuous: topK(3, ' continuous'),
  explanation_top5_continuous: topK(5, ' continuous'),

  coverage: operating(
    'Coverage',
    'target',
    'How often the conformal set or interval holds the true label.',
    ROWS,
  ),
  interval_width: operating(
    'Interval width',
    'lower',
    'The mean width of the conformal interval.',
    NUMBERS,
  ),
  set_size: operating('Set size', 'lower', 'The mean number of classes in the conformal set.'),
  aps_coverage: operating(
    'APS coverage',
    'target',
    'The same for adaptive sets, which grow on hard rows.',
  ),
  aps_set_size: operating(
    'APS set size',
    'lower',
    'The mean number of classes in the adaptive set.',
  ),
  false_alarm_rate: operating(
    'False alarms',
    'target',
    'Familiar rows flagged as unfamiliar.',
    ALL,
  ),
  ambiguous_rate: operating(
    'Ambiguous',
    'target',
    'Familiar rows whose verdict is ambiguous.',
    ALL,
  ),
  accepted_error: operating(
    'Accepted error',
    'lower',
    'The error rate, or mean absolute error, of rows whose verdict is accept.',
    ALL,
  ),
} satisfies Record<string, MetricDefinition>;

export type MetricName = keyof typeof METRICS;
