package io.bennu.conformance.history;

/** The key of the SQL table. In a ROW_TIMESTAMP table, {@code j} is the row's timestamp. */
record Key(int k, long j) implements Comparable<Key> {
  @Override
  public int compareTo(Key other) {
    return k != other.k ? Integer.compare(k, other.k) : Long.compare(j, other.j);
  }

  @Override
  public String toString() {
    return k + "|" + j;
  }
}
