/**
 * Where in each table's keys the reads and writes fall. Start with
 * {@link io.bennu.engine.heat.Heat}, which keeps a bounded random sample of them in memory.
 *
 * <p>Sampling knows nothing of ranges. Those are cut only when
 * {@link io.bennu.engine.heat.HeatViews} is read, from the rows that the reader may see.
 */
package io.bennu.engine.heat;
