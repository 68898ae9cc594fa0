/**
 * What was measured, and the CSV file that keeps it. Every table and chart is drawn from that file.
 * Start with {@link io.bennu.bench.results.Figure}.
 */
package io.bennu.bench.results;
