package io.bennu.conformance.fuzz;

/** What Jazzer calls. The system property {@code fuzz.target} names the target. */
public final class Fuzzer {
  private static final FuzzTarget TARGET = FuzzTarget.named(System.getProperty("fuzz.target"));

  private Fuzzer() {}

  public static void fuzzerTestOneInput(byte[] input) throws Exception {
    var unused = TARGET.accepts(input);
  }
}
