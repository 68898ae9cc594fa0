package io.bennu.api.catalog;

/** One version of a catalog object, on which a plan or a write relies. */
public record ObjectVersion(long id, int version) {}
