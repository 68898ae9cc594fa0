package io.bennu.cells;

/** One version of one cell. */
public record Cell(Bytes row, String family, Bytes qualifier, long timestamp, Bytes value) {
  /** As in {@code aaaaa A:foo @15 = y}. */
  @Override
  public String toString() {
    return row + " " + family + ":" + qualifier + " @" + timestamp + " = " + value;
  }
}
