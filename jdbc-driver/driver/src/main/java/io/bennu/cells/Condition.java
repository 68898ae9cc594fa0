package io.bennu.cells;

/** A test of the newest version of one cell, for {@link CellTable#checkAndMutate}. */
public record Condition(String family, Bytes qualifier, Test test, Bytes value) {
  /** Of the cell against the value, as unsigned bytes. A missing cell passes only ABSENT. */
  public enum Test {
    EXISTS,
    ABSENT,
    EQUAL,
    NOT_EQUAL,
    LESS,
    LESS_OR_EQUAL,
    GREATER,
    GREATER_OR_EQUAL
  }

  public static Condition exists(String family, String qualifier) {
    return new Condition(family, Bytes.of(qualifier), Test.EXISTS, Bytes.of(""));
  }

  public static Condition absent(String family, String qualifier) {
    return new Condition(family, Bytes.of(qualifier), Test.ABSENT, Bytes.of(""));
  }

  public static Condition equal(String family, String qualifier, String value) {
    return new Condition(family, Bytes.of(qualifier), Test.EQUAL, Bytes.of(value));
  }
}
