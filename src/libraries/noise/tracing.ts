import { callbackResult, type Library } from "../model.js";

const RUN_IN_SCOPE =
  "startActiveSpan startSpan startSpanManual startNewTrace continueTrace withScope withIsolationScope withActiveSpan " +
  "withMonitor suppressTracing runWithAsyncContext with trace activate startSegment startWebTransaction " +
  "startBackgroundTransaction";

export const tracing: Library = {
  name: "Tracing and metrics",
  family: "Noise",
  packages: ["@opentelemetry/*", "@sentry/*", "dd-trace", "prom-client", "hot-shots", "newrelic"],
  rows: [
    {
      methods: RUN_IN_SCOPE,
      noise: true,
      callback: "now",
      returns: callbackResult,
    },
    { methods: "*", noise: true },
  ],
};
