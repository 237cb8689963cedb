export { calibrate, type Calibration, type Operation } from './calibration.ts';
export { conformalSet } from './conformal.ts';
export { METRICS, type MetricDefinition, type MetricName } from './definitions.ts';
export { evaluate, oodMetrics } from './evaluate.ts';
export { explanationMetrics } from './explanations.ts';
export { thresholdsOf, verdictsOf } from './verdicts.ts';
export {
  predictedClass,
  probabilitiesOf,
  type LabelledPredictions,
  type Predictions,
  type Scores,
} from './predictions.ts';
