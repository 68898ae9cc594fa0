/** Reads tablets as batches. Start with {@link io.bennu.engine.scan.Scans}. */
package io.bennu.engine.scan;
