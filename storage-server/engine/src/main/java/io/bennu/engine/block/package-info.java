/**
 * Rows in columns, and their versions. Start with {@link io.bennu.engine.block.Block};
 * {@link io.bennu.engine.block.VersionFinder} decides what a read sees.
 */
package io.bennu.engine.block;
