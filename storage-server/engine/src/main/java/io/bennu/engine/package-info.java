/**
 * The {@link io.bennu.api.Store} on one machine. Start with {@link io.bennu.engine.Engine}. Its
 * packages build on each other: disk, blob, block, tablet, then scan and catalog, commit,
 * compaction.
 */
package io.bennu.engine;
