import { callbackResult, type Library } from "../model.js";

export const tracing: Library = {
  name: "Tracing and metrics",
  family: "Noise",
  packages: ["@opentelemetry/*", "@sentry/*", "dd-trace", "prom-client", "hot-shots", "newrelic"],
  rows: [
    {
      methods: "startActiveSpan startSpan withScope with trace",
      noise: true,
      callback: "now",
      returns: callbackResult,
    },
    { methods: "*", noise: true },
  ],
};
