package io.bennu.api.admin;

/** The answer to a {@link BackupRequest.Read}. */
@SuppressWarnings("ArrayRecordComponent") // Never compared.
public record BackupBytes(byte[] bytes) implements AdminReply {}
