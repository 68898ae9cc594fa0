/**
 * Sets Calcite up for one statement. Start with {@link io.bennu.planner.calcite.CalciteSession}.
 */
package io.bennu.planner.calcite;
