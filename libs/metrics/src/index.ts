export { calibrate, type Calibration } from './conformal.ts';
export { METRICS, type MetricDefinition, type MetricName } from './definitions.ts';
export { evaluate } from './evaluate.ts';
export {
  predictedClass,
  type LabelledPredictions,
  type Predictions,
  type Scores,
} from './predictions.ts';
