package io.bennu.api.access;

import io.bennu.api.error.SqlError;

/** A new password on its way to a store, which no {@code toString} shows. */
public record Password(String text) {
  /** In UTF-16 code units. */
  public static final int MAX_LENGTH = 1_024;

  /** HMAC pads its key with zeros, so a NUL at the end of a password would count for nothing. */
  static boolean isPossible(String text) {
    return !text.isEmpty() && text.length() <= MAX_LENGTH && text.indexOf('\0') < 0;
  }

  void requirePossible() {
    if (!isPossible(text)) {
      throw SqlError.BAD_ARGUMENT.with(
          "A password must have 1 to %d characters, none of them NUL.".formatted(MAX_LENGTH));
    }
  }

  @Override
  public String toString() {
    return "***";
  }
}
