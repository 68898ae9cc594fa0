/**
 * Dynamic cells and raw tables. A family's undeclared cells are the rows of its
 * {@link io.bennu.engine.cell.Companion}. Reads start at {@link io.bennu.engine.cell.CellScans},
 * and writes at {@link io.bennu.engine.cell.CellWrites} and {@link io.bennu.engine.cell.RawEdits}.
 *
 * <p>In a table that is not raw, a cell shows only while its row does, and whatever ends a row's
 * life is copied to its cells before the row can live again.
 */
package io.bennu.engine.cell;
