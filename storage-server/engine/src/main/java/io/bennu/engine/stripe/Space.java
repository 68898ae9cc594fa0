package io.bennu.engine.stripe;

/** The arrays that a vector is read into, each of at least the length asked for. */
public interface Space {
  long[] longs(int count);

  int[] ints(int count);

  boolean[] nulls(int count);
}
