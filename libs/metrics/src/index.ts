export { certify, ladderOf } from './analysis/abstention.ts';
export { acceptanceOf, sharesAccepted, type Acceptance } from './analysis/acceptance.ts';
export { classResults, measurePart, shareOf, type ClassResult } from './analysis/breakdown.ts';
export {
  detectionCurve,
  oodCurve,
  reliabilityOf,
  sparsificationOf,
  type DetectionCurve,
  type ReliabilityBin,
  type Sparsification,
} from './analysis/curves.ts';
export { lossesOf, type Judged, type Outcomes } from './analysis/outcomes.ts';
export {
  differenceOf,
  drawFamiliar,
  drawOod,
  drawShifts,
  judgeDifferences,
  noDifference,
  type Difference,
  type Paired,
} from './analysis/paired.ts';
export type { Drawn } from './bootstrap.ts';
export {
  calibrate,
  calibrateScores,
  threshold,
  tooFewRows,
  type Calibration,
  type Operation,
} from './calibration.ts';
export { accuracyOf, betterOrder, confusionOf, isNearChance } from './chance.ts';
export { confidenceOf } from './classification.ts';
export { conformalColumns, conformalMembers } from './conformal.ts';
export { METRICS, type MetricDefinition, type MetricName } from './definitions.ts';
export { evaluate } from './evaluate.ts';
export { explanationMetrics } from './explanations.ts';
export { departureOf, isUsual, summaryOf, type Calibrated } from './monitoring/departure.ts';
export { addTallies, NO_TRAFFIC, tallyOf } from './monitoring/tally.ts';
export { evaluateImages } from './pixels/evaluate.ts';
export {
  errorsOf,
  measureImage,
  psnrOf,
  SCORE_METRICS,
  type ImageMetrics,
} from './pixels/image.ts';
export {
  columnOf,
  mapScores,
  pick,
  predictedClass,
  probabilitiesOf,
  type LabelledPredictions,
  type Predictions,
  type Scored,
  type Scores,
} from './predictions.ts';
export {
  calibrateRegression,
  conformalIntervals,
  intervalColumns,
} from './regression/conformal.ts';
export { evaluateRegression } from './regression/evaluate.ts';
export { absoluteErrors, type LabelledNumbers, type Numbers } from './regression/numbers.ts';
export { oodMetrics, type Report } from './report.ts';
export { groupNumbers } from './resampling.ts';
export { sum, varianceOf } from './summaries.ts';
export { thresholdsOf, verdictsOf, whyNoVerdicts } from './verdicts.ts';
