export { calibrate, calibrateScores, type Calibration, type Operation } from './calibration.ts';
export { accuracyOf, betterOrder, confusionOf, isNearChance } from './chance.ts';
export { conformalSet } from './conformal.ts';
export { METRICS, type MetricDefinition, type MetricName } from './definitions.ts';
export { evaluate } from './evaluate.ts';
export { explanationMetrics } from './explanations.ts';
export { evaluateImages, type MeasuredImages } from './pixels/evaluate.ts';
export {
  errorsOf,
  measureImage,
  psnrOf,
  SCORE_METRICS,
  type ImageMetrics,
} from './pixels/image.ts';
export {
  mapScores,
  predictedClass,
  probabilitiesOf,
  type LabelledPredictions,
  type Predictions,
  type Scores,
} from './predictions.ts';
export { calibrateRegression, conformalIntervals } from './regression/conformal.ts';
export { evaluateRegression } from './regression/evaluate.ts';
export {
  absoluteErrors,
  varianceOf,
  type LabelledNumbers,
  type Numbers,
} from './regression/numbers.ts';
export { oodMetrics, type Report } from './report.ts';
export { quantile, sum } from './summaries.ts';
export { thresholdsOf, verdictsOf } from './verdicts.ts';
