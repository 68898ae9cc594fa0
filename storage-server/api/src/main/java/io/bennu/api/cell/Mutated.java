package io.bennu.api.cell;

import java.util.List;

/**
 * The outcome of some {@link RowMutation}s.
 *
 * @param timestamp the clock's time, which the cells that chose none were given
 * @param held whether each condition held, in order
 * @param sums the result of each increment that was applied, in order
 */
public record Mutated(long timestamp, List<Boolean> held, List<Long> sums) {}
