package io.bennu.functions;

/** The work that matching one pattern against one value may take. */
public final class Steps {
  private static final long FOR_ANY_VALUE = 50_000_000;
  private static final long PER_CHARACTER = 100;

  private Steps() {}

  public static long allowedFor(int length) {
    return FOR_ANY_VALUE + PER_CHARACTER * length;
  }
}
