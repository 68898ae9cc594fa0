/**
 * Cells that a table does not declare: {@link io.bennu.planner.dynamic.DynamicColumns} names some
 * as columns, and {@link io.bennu.planner.dynamic.CellsTable} lists them all as rows.
 */
package io.bennu.planner.dynamic;
