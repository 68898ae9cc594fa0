/**
 * SQL's functions. Start with {@link io.bennu.planner.function.Functions}, the table of those that
 * are Phoenix's own. Every other one is typed and run by Calcite's implementation.
 */
package io.bennu.planner.function;
