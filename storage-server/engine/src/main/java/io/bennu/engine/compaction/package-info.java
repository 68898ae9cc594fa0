/**
 * Moves deltas to disk, merges runs, splits tablets and drops expired versions.
 * {@link io.bennu.engine.compaction.Compactor} decides when, and
 * {@link io.bennu.engine.compaction.TabletRewrite} does it. None of it changes an answer.
 */
package io.bennu.engine.compaction;
