package io.bennu.planner;

import io.bennu.api.catalog.Column;
import io.bennu.api.catalog.TableName;
import io.bennu.api.type.DataType;
import org.jspecify.annotations.Nullable;

/**
 * A column of a query's result.
 *
 * @param table with {@code column}, the table column that this one shows unchanged, if any
 */
public record ResultColumn(
    String label,
    DataType type,
    boolean nullable,
    @Nullable TableName table,
    @Nullable Column column) {}
