package io.bennu.api.catalog;

/** A CHECK constraint: no row makes the condition false. */
public record Check(String name, RowExpression condition) {}
