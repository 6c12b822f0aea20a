import { refusing } from './internal/errors'
import { forward } from './internal/forward'
import { PerformanceObserver, PerformanceObserverEntryList } from './internal/web/observer'
import {
  Performance,
  PerformanceEntry,
  PerformanceMark,
  PerformanceMeasure,
  performance,
} from './internal/web/performance'

export = {
  Performance,
  PerformanceEntry,
  PerformanceMark,
  PerformanceMeasure,
  PerformanceObserver,
  PerformanceObserverEntryList,
  performance,
  timerify: performance.timerify,
  monitorEventLoopDelay: refusing('monitorEventLoopDelay', 'monitorEventLoopDelay'),
  ...forward('perf_hooks', 'createHistogram'),
}
