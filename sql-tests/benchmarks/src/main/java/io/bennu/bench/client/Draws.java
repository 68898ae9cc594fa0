package io.bennu.bench.client;

/**
 * Random numbers that are pure functions of a seed and a counter, so that every contestant gets the
 * same ones however many calls it manages.
 */
public record Draws(long seed) {
  /** The {@code counter}th number below {@code bound} of an independent stream, 0 to 255. */
  public int below(int bound, long counter, int stream) {
    return (int) (((mix(seed + (counter << 8) + stream) >>> 32) * bound) >>> 32);
  }

  /** SplitMix64's finalizer: each input bit affects every output bit. */
  public static long mix(long value) {
    long bits = (value ^ (value >>> 30)) * 0xBF58476D1CE4E5B9L;
    bits = (bits ^ (bits >>> 27)) * 0x94D049BB133111EBL;
    return bits ^ (bits >>> 31);
  }
}
