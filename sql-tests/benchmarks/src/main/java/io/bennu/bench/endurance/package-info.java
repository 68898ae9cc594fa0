/**
 * The long runs of Bennu alone: overwrites for many minutes, and data far larger than the heap.
 * Start with {@link io.bennu.bench.endurance.Endurance}.
 *
 * <p>The work is done in child JVMs, so that their heap can be limited and they can be killed.
 * Every value follows from its row's numbers, so answers are checked without a copy of the data.
 */
package io.bennu.bench.endurance;
