/**
 * Rows in columns, and their versions. Start with {@link io.bennu.engine.block.Block};
 * {@link io.bennu.engine.block.VersionFinder} decides what a read sees, and
 * {@link io.bennu.engine.block.Layers} hold the past by column.
 */
package io.bennu.engine.block;
