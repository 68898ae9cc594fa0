package io.bennu.api.ddl;

import java.util.List;

/**
 * The hidden columns that views have used in some rows of a table. Those rows may still hold values
 * there, so no later view of them gets one of these columns.
 *
 * @param rows names the rows by the key values that they share
 */
public record ColumnClaim(long id, long tableId, String rows, List<Integer> columnIds) {}
