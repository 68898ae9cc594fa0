/**
 * Tables as cells: (row, family, qualifier, timestamp) and a value. Start with
 * {@link io.bennu.api.cell.CellScan} and {@link io.bennu.api.cell.RowMutation}, or for SQL with
 * {@link io.bennu.api.cell.Cells}.
 *
 * <p>A <em>raw table</em> has one binary key, families, and neither declared columns nor a marker.
 * A row of it exists while it has a cell.
 */
package io.bennu.api.cell;
