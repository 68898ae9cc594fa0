package io.bennu.api.catalog;

/** One column of a primary key. NULLs come first in both directions. */
public record KeyPart(Column column, boolean descending) {}
