package io.bennu.api.cell;

import java.util.Arrays;
import org.jspecify.annotations.Nullable;

/** A test of the newest version of one cell. The first two tests ignore the value. */
@SuppressWarnings("ArrayRecordComponent") // Never compared.
public record CellCondition(String family, byte[] qualifier, Test test, byte[] value) {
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

  public boolean holds(byte @Nullable [] cell) {
    if (cell == null) {
      return test == Test.ABSENT;
    }
    int order = Arrays.compareUnsigned(cell, value);
    return switch (test) {
      case EXISTS -> true;
      case ABSENT -> false;
      case EQUAL -> order == 0;
      case NOT_EQUAL -> order != 0;
      case LESS -> order < 0;
      case LESS_OR_EQUAL -> order <= 0;
      case GREATER -> order > 0;
      case GREATER_OR_EQUAL -> order >= 0;
    };
  }
}
