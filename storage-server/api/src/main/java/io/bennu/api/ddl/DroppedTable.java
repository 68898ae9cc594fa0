package io.bennu.api.ddl;

import io.bennu.api.catalog.TableSchema;

/**
 * A table that was dropped, or that TRUNCATE replaced.
 *
 * @param schema its last
 * @param lastOfOrigin whether no table has followed it
 */
public record DroppedTable(TableSchema schema, boolean lastOfOrigin, Belongings belongings) {}
