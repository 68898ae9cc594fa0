package io.bennu.cluster.base;

/** One value of a row. Nobody changes its arrays. The row is never empty. */
@SuppressWarnings("ArrayRecordComponent") // Never compared.
public record Cell(byte[] row, String family, byte[] qualifier, long timestamp, byte[] value) {}
