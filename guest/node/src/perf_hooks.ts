import {
  Performance,
  PerformanceEntry,
  PerformanceMark,
  PerformanceMeasure,
  performance,
} from './internal/web/performance'

export = { Performance, PerformanceEntry, PerformanceMark, PerformanceMeasure, performance }
