/**
 * Draws saved runs as Markdown and as a chart, and judges them against the goals. Start with
 * {@link io.bennu.bench.report.Report}.
 */
package io.bennu.bench.report;
