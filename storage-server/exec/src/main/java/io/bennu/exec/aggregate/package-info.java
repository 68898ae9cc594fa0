/**
 * Grouping and the aggregate functions. Start with {@link io.bennu.exec.aggregate.AggregateNode}.
 * No result depends on the order of the rows, or on how threads shared them.
 */
package io.bennu.exec.aggregate;
