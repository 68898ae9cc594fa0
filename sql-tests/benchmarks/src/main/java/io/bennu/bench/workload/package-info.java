/**
 * The operations, a class for each suite, with their tables and rows. Start with
 * {@link io.bennu.bench.workload.Workload}.
 *
 * <p>Rows and parameters are pure functions of a seed and a counter, so every contestant gets the
 * same ones however many calls it manages.
 */
package io.bennu.bench.workload;
