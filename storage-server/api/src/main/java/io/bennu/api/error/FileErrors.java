package io.bennu.api.error;

import java.util.List;

/** Tells a full disk from other failures of a file. */
public final class FileErrors {
  /** Java gives no error number, only the system's words for it. */
  private static final List<String> FULL =
      List.of("No space left on device", "quota exceeded", "not enough space on the disk");

  private FileErrors() {}

  /** {@link SqlError#DISK_FULL} or {@link SqlError#STORAGE_FAILURE}. */
  public static SqlError of(Exception failure) {
    String message = String.valueOf(failure.getMessage());
    return FULL.stream().anyMatch(message::contains)
        ? SqlError.DISK_FULL
        : SqlError.STORAGE_FAILURE;
  }
}
