/**
 * How a run uses threads and memory. Start with {@link io.bennu.exec.run.Node}.
 *
 * <p>Every operator gives its rows as a {@link io.bennu.api.scan.TableScan}: pieces that threads
 * can read apart. An operator that needs all of its input shares the pieces out with
 * {@link io.bennu.exec.run.Workers}; one that needs them in order reads a
 * {@link io.bennu.exec.run.BatchStream}.
 */
package io.bennu.exec.run;
