package io.bennu.planner.write;

import io.bennu.api.catalog.Column;
import io.bennu.api.plan.Expr;
import java.util.List;

/**
 * What an UPSERT does with a row whose key exists. Rows are taken in order, so each meets the
 * result of those before it.
 *
 * @param inserts whether a row whose key does not exist is written
 * @param read the columns needed of the existing row, from its key
 * @param columns those that are written, from the key; empty if the row is left as it is
 * @param values one for each of those, over the {@code read} columns and then those of the row that
 *     was proposed
 */
public record OnDuplicate(
    boolean inserts, List<Column> read, List<Column> columns, List<Expr> values) {}
