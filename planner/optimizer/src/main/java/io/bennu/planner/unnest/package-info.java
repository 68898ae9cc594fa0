/**
 * Turns subqueries into joins. Start with {@link io.bennu.planner.unnest.Unnester}.
 *
 * <p>Calcite's own rules are not used: they give wrong rows for some shapes, such as {@code <> ANY}
 * or a correlated COUNT under OR.
 */
package io.bennu.planner.unnest;
