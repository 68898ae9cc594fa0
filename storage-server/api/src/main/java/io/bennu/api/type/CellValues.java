package io.bennu.api.type;

/** What a dynamic cell reads as, when a statement gives it another type than its writer did. */
public final class CellValues {
  private CellValues() {}

  /**
   * A binary value is decoded, and any value reads as binary, by {@link PhoenixBytes}. Any other is
   * converted as if it were written to a column of the wanted type, and fails if that would.
   *
   * @param value a {@link Values canonical value} of the written type, which is VARBINARY for a raw
   *     table's cell
   */
  public static Object convert(DataType written, Object value, DataType wanted) {
    if (written.equals(wanted)) {
      return value;
    } else if (value instanceof byte[] bytes) {
      return PhoenixBytes.decode(wanted, bytes);
    }
    return Values.assign(
        wanted,
        switch (wanted.category()) {
          case BINARY -> PhoenixBytes.of(written, value);
          case TEXT -> Values.toText(written, value);
          default -> value;
        });
  }
}
