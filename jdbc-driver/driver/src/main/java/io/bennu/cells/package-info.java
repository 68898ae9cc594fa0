/**
 * The cell API: tables as sorted maps from (row, family, qualifier, timestamp) to bytes. Start with
 * {@link io.bennu.cells.CellStore}.
 *
 * <p>It uses only the JDK, since the jar shows this package to applications and hides the others.
 */
package io.bennu.cells;
