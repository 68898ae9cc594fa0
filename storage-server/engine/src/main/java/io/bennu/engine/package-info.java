/**
 * The {@link io.bennu.api.Store} on one machine. Start with {@link io.bennu.engine.Engine}. Its
 * packages build on each other: disk, blob, block, tablet, then scan and catalog, commit,
 * compaction, index. {@code Access} confines each session to what it may see, and {@code Definer}
 * runs DDL.
 */
package io.bennu.engine;
