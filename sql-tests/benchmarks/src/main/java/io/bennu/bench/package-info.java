/**
 * The {@code bennu bench} command: starts each contestant in turn, compares their answers and
 * prints the report. Start with {@link io.bennu.bench.Bench}. The workload is in {@code workload},
 * its timing in {@code client}, and each database's SQL and tuning in {@code dialect}.
 */
package io.bennu.bench;
