package io.bennu.engine.stripe;

/** What a block holds for the values of a column that are not NULL. */
enum Form {
  /** {@link Numbers}. */
  LONGS(0),
  /** Numbers that are doubles, as {@link Reals} has them. */
  REALS(1),
  /** Numbers of milliseconds, then numbers of nanoseconds. */
  TIMESTAMPS(2),
  /** {@link Texts}. */
  TEXTS(3),
  /** Numbers of entries in a dictionary, which is a block of texts in the directory. */
  SMALL_DICTIONARY(4),
  /** The same, with a dictionary that is a section. */
  LARGE_DICTIONARY(5),
  /** The {@link Series} of where each value starts in its row key, then that of their lengths. */
  IN_KEYS(6);

  private static final Form[] ALL = values();

  private final byte code;

  Form(int code) {
    this.code = (byte) code;
  }

  boolean isLong() {
    return this == LONGS || this == REALS;
  }

  byte code() {
    return code;
  }

  static Form of(byte code) {
    return ALL[code];
  }
}
