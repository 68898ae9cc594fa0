/**
 * Shows a raw table to SQL as a table with a typed key and declared columns. Start with
 * {@link io.bennu.api.mapping.MappedTables}.
 *
 * <p>Plans are made for the shown schema, as for any table. Its scans and writes are turned into
 * those of the raw table at the last moment, so no store keeps anything but raw cells.
 */
package io.bennu.api.mapping;
